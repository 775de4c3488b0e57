"""A plain model of HSS, from RFC 8554 and docs/lms.md. It shares no code with the library."""

import hashlib
import re
from dataclasses import dataclass
from functools import cache


def be(value, length=4):
    return value.to_bytes(length, "big")


def sha256(data, n):
    return hashlib.sha256(data).digest()[:n]


def shake256(data, n):
    return hashlib.shake_256(data).digest(n)


@dataclass(frozen=True)
class Set:
    n: int
    h: int
    w: int
    digest: object = sha256
    number: int | None = None
    """The hash byte of a research form."""
    fold: object = None
    """H of a short-input hash."""

    @property
    def codes(self):
        f = (self.n == 24) + (0 if self.digest is sha256 and self.number is None else 2)
        private = 0 if self.number is None else 0xE0000000 | self.number << 16
        return be(private + 4 + 5 * f + self.h // 5), be(private + 4 * f + self.w.bit_length())

    def hash(self, header, *values):
        if not self.fold:
            return self.digest(header + b"".join(values), self.n)
        state = header.ljust(32, b"\0")
        for value in values:
            state = self.fold(state + value.ljust(32, b"\0"))
        return state[: self.n]

    def digits(self, value):
        top, count = 2**self.w - 1, 8 * self.n // self.w

        def split(number, count):
            return [number >> self.w * i & top for i in reversed(range(count))]

        digits = split(int.from_bytes(value, "big"), count)
        return digits + split(top * count - sum(digits), -(-(top * count).bit_length() // self.w))


@dataclass(frozen=True)
class Tree:
    set: Set
    id: bytes
    seed: bytes

    def derive(self, q, i):
        return self.set.hash(self.id + be(q) + be(i, 2) + b"\xff", self.seed)

    def chain(self, q, i, steps):
        value = self.derive(q, i)
        for j in range(steps):
            value = self.set.hash(self.id + be(q) + be(i, 2) + be(j, 1), value)
        return value

    def child(self, q, set_):
        seed = self.derive(q, 0xFFFE).ljust(set_.n, b"\0")[: set_.n]
        return Tree(set_, self.derive(q, 0xFFFF)[:16], seed)

    def public_key(self):
        return b"".join(self.set.codes) + self.id + node(self, 1)

    def sign(self, q, message):
        set_, randomiser = self.set, self.derive(q, 0xFFFD)
        digest = set_.digest(self.id + be(q) + b"\x81\x81" + randomiser + message, set_.n)
        values = [self.chain(q, i, digit) for i, digit in enumerate(set_.digits(digest))]
        path = [node(self, (2**set_.h + q) >> level ^ 1) for level in range(set_.h)]
        return b"".join([be(q), set_.codes[1], randomiser, *values, set_.codes[0], *path])


@cache
def node(tree, r):
    set_, q = tree.set, r - 2**tree.set.h
    if q < 0:
        return set_.hash(tree.id + be(r) + b"\x83\x83", node(tree, 2 * r), node(tree, 2 * r + 1))
    chains = len(set_.digits(bytes(set_.n)))
    ends = [tree.chain(q, i, 2**set_.w - 1) for i in range(chains)]
    return set_.hash(tree.id + be(r) + b"\x82\x82", set_.hash(tree.id + be(q) + b"\x80\x80", *ends))


def levels_of(name, **hashing):
    n, h, w, *levels = map(int, re.findall(r"\d+", name))
    return [Set(n, h, w, **hashing)] * (levels or [1])[0]


def sign(levels, seed, index, message):
    """Takes the set of each level from the top down, and gives the public key and the signature."""
    tree = Tree(levels[0], seed[:16], seed[16:])
    public, signature = be(len(levels)) + tree.public_key(), be(len(levels) - 1)
    for i, below in enumerate(levels[1:], 1):
        q = (index >> sum(set_.h for set_ in levels[i:])) % 2**tree.set.h
        child = tree.child(q, below)
        signature += tree.sign(q, child.public_key()) + child.public_key()
        tree = child
    return public, signature + tree.sign(index % 2**tree.set.h, message)
