"""A plain model of SLH-DSA with any parameters and in every form, after docs/slhdsa.md.

It makes keys and verifies. With the randomizer and FORS's secrets, which it derives too, that fixes
every byte of a signature, in a twentieth of the time that signing would take.
"""

import hmac
import struct
from functools import reduce
from hashlib import sha256, sha512, shake_256
from operator import getitem, xor

from libhbs import Hash, vectors

# n, layers, tree height, FORS trees, FORS height, lg w
PARAMETER_SETS = {
    "128s": (16, 7, 9, 14, 12, 4),
    "128f": (16, 22, 3, 33, 6, 4),
    "192s": (24, 7, 9, 17, 14, 4),
    "192f": (24, 22, 3, 33, 8, 4),
    "256s": (32, 8, 8, 22, 14, 4),
    "256f": (32, 17, 4, 35, 9, 4),
}
LONGEST_DIGEST = 220
WOTS_HASH, WOTS_PK, TREE, FORS_TREE, FORS_ROOTS, WOTS_PRF, FORS_PRF = range(7)


def pieces(data, size):
    return [data[at : at + size] for at in range(0, len(data), size)]


def padded(data, size=32):
    return data + bytes(-len(data) % size)


# ---- AES rounds, on blocks that are little-endian numbers ----


def blocks(data):
    return [int.from_bytes(piece, "little") for piece in pieces(data, 16)]


def joined(numbers):
    return b"".join(number.to_bytes(16, "little") for number in numbers)


def twice(x):
    return x << 1 ^ 0x11B * (x >> 7)


def sbox():
    powers = [1]
    while len(powers) < 255:
        powers.append(powers[-1] ^ twice(powers[-1]))
    inverses = [0] + [powers[-powers.index(x)] for x in range(1, 256)]
    return [reduce(xor, (x * 257 >> 8 - i & 255 for i in range(5)), 0x63) for x in inverses]


def round_of(column_of):
    """`column_of` says what a substituted byte of row 0 adds to its column."""

    def share(value, column, row):
        spread = bytes(column_of(value)[(i - row) % 4] for i in range(4))
        return int.from_bytes(spread, "little") << 32 * ((column - row) % 4)

    values = sbox()
    tables = [[share(value, *divmod(i, 4)) for value in values] for i in range(16)]
    return lambda x, key: reduce(xor, map(getitem, tables, x.to_bytes(16, "little")), key)


aes = round_of(lambda s: (twice(s), s, s, twice(s) ^ s))
aes_last = round_of(lambda s: (s, 0, 0, 0))


def haraka(x, constants):
    for keys in pieces(constants, 8):
        columns = pieces(joined(aes(aes(x[i], keys[i]), keys[4 + i]) for i in range(4)), 4)
        order = (3, 11, 7, 15, 8, 0, 12, 4, 9, 1, 13, 5, 2, 10, 6, 14)
        x = blocks(b"".join(columns[i] for i in order))
    return x


def areion(x, constants):
    for key in constants:
        x = [aes(x[0], x[1]), aes(aes_last(x[2], key), 0), aes(x[2], x[3]), aes_last(x[0], 0)]
    return x


def simpira(x, constants):
    x = list(x)
    for r, keys in enumerate(pieces(constants, 2)):
        for source, key in zip((r, r + 2), keys, strict=True):
            x[(source + 1) % 4] ^= aes(aes(x[source % 4], key), 0)
    return x


def own_constants(name):
    if name == "simpira":
        return blocks(struct.pack("<120I", *(w ^ c ^ 4 for c in range(1, 31) for w in b"\0\x10 0")))
    return blocks(bytes.fromhex("".join(vectors("primitives")[f"{name}_round_constants"])))


# ---- The forms ----


def is_f(address):
    """F and PRF hash at height 0, or in a chain. A T of one value is not among them."""
    kind, height = struct.unpack(">16xI4xI4x", address)
    return kind in (WOTS_HASH, WOTS_PRF, FORS_PRF) or (kind == FORS_TREE and height == 0)


class Shake:
    lowest_bit_first = False
    prefix = b"\0\0"

    def __init__(self, seed):
        self.seed = self.randomness = seed
        self.n = len(seed)

    def tweaked(self, address, values):
        return shake_256(self.seed + address + values).digest(self.n)

    def randomizer(self, secret, message):
        return shake_256(secret + self.randomness + self.prefix + message).digest(self.n)

    def digest(self, r, root, message):
        return shake_256(r + self.seed + root + self.prefix + message).digest(LONGEST_DIGEST)


class Sha2(Shake):
    def __init__(self, seed):
        super().__init__(seed)
        self.long = sha256 if self.n == 16 else sha512

    def tweaked(self, address, values):
        state = sha256() if is_f(address) else self.long()
        compressed = address[3:4] + address[8:16] + address[19:]
        state.update(padded(self.seed, state.block_size) + compressed + values)
        return state.digest()[: self.n]

    def randomizer(self, secret, message):
        return hmac.digest(secret, self.randomness + self.prefix + message, self.long)[: self.n]

    def digest(self, r, root, message):
        seed = r + self.seed + self.long(r + self.seed + root + self.prefix + message).digest()
        return b"".join(self.long(seed + i.to_bytes(4, "big")).digest() for i in range(7))


class Generic(Shake):
    def __init__(self, seed, name):
        super().__init__(seed)
        self.h = Hash(name).h
        self.start = self.h(bytes(32) + padded(seed))

    def tweaked(self, address, values):
        folded = reduce(
            lambda s, m: self.h(s + m), pieces(address + padded(values), 32), self.start
        )
        return folded[: self.n]


class Sponge:
    lowest_bit_first = True

    def __init__(self, seed, name):
        self.seed, self.n, self.name = seed, len(seed), name
        self.permute = {"haraka": haraka, "areion": areion, "simpira": simpira}[name]
        self.constants = own_constants(name)
        self.constants = blocks(self.sponge(seed, 16 * len(self.constants)))

    def sponge(self, message, length):
        message = bytearray(padded(message + b"\x1f"))
        message[-1] |= 0x80
        x = [0] * 4
        for low, high in pieces(blocks(message), 2):
            x = self.permute([x[0] ^ low, x[1] ^ high, *x[2:]], self.constants)
        out = joined(x[:2])
        while len(out) < length:
            x = self.permute(x, self.constants)
            out += joined(x[:2])
        return out[:length]

    def tweaked(self, address, values):
        if not is_f(address):
            return self.sponge(address + values, self.n)
        x = blocks(address + padded(values))
        y = joined(map(xor, x, self.permute(x, self.constants)))
        return (y if self.name == "simpira" else y[8:16] + y[24:40] + y[48:56])[: self.n]

    def randomizer(self, secret, message):
        return self.sponge(secret + self.seed + message, self.n)

    def digest(self, r, root, message):
        return self.sponge(r + root + message, LONGEST_DIGEST)


# ---- The scheme. A place is (layer, tree, leaf). ----


class Model:
    def __init__(self, parameters, form, seed, *form_arguments):
        """Takes a name of PARAMETER_SETS, or such values."""
        values = PARAMETER_SETS.get(parameters, parameters)
        self.n, self.layers, self.height, self.fors_trees, self.fors_height, self.lg_w = values
        self.secret, self.prf_key, public_seed = pieces(seed, self.n)
        self.form = form(public_seed, *form_arguments)

    def hash(self, place, kind, row, column, values):
        layer, tree, leaf = place
        words = (layer, 0, tree, kind, 0 if kind == TREE else leaf, row, column)
        return self.form.tweaked(struct.pack(">IIQIIII", *words), values)

    def digits(self, value):
        def in_base_w(bits):
            return [int(digit.ljust(self.lg_w, "0"), 2) for digit in pieces(bits, self.lg_w)]

        digits = in_base_w("".join(f"{byte:08b}" for byte in value))
        most = len(digits) * (2**self.lg_w - 1)
        width = ((most.bit_length() - 1) // self.lg_w + 1) * self.lg_w
        return digits + in_base_w(f"{most - sum(digits):0{width}b}")

    def leaf(self, place, values, digits):
        ends = b""
        for chain, (start, digit) in enumerate(zip(values, digits, strict=True)):
            value = start
            for step in range(digit, 2**self.lg_w - 1):
                value = self.hash(place, WOTS_HASH, chain, step, value)
            ends += value
        return self.hash(place, WOTS_PK, 0, 0, ends)

    def node(self, height, index):
        """Of the top tree."""
        place, chains = (self.layers - 1, 0, index), len(self.digits(bytes(self.n)))
        if height == 0:
            secrets = [self.hash(place, WOTS_PRF, i, 0, self.secret) for i in range(chains)]
            return self.leaf(place, secrets, [0] * chains)
        pair = self.node(height - 1, 2 * index) + self.node(height - 1, 2 * index + 1)
        return self.hash(place, TREE, height, index, pair)

    def public_key(self):
        return self.form.seed + self.node(self.height, 0)

    def climb(self, place, kind, index, node, path):
        for height, sibling in enumerate(path):
            pair = sibling + node if index >> height & 1 else node + sibling
            node = self.hash(place, kind, height + 1, index >> height + 1, pair)
        return node

    def selection(self, digest):
        """The bottom place, and FORS's leaves."""
        a, tree_bits = self.fors_height, (self.layers - 1) * self.height
        order = -1 if self.form.lowest_bit_first else 1
        bits = "".join(f"{byte:08b}"[::order] for byte in digest)
        leaves = [i << a | int(bits[i * a :][:a][::order], 2) for i in range(self.fors_trees)]
        rest = digest[(self.fors_trees * a + 7) // 8 :]
        cut = (tree_bits + 7) // 8
        tree = int.from_bytes(rest[:cut], "big") % 2**tree_bits
        leaf = int.from_bytes(rest[cut:][: (self.height + 7) // 8], "big") % 2**self.height
        return (0, tree, leaf), leaves

    def made(self, signature, message, root):
        """Whether this is the deterministic signature of the key with that root."""
        values = iter(pieces(signature, self.n))

        def take(count):
            return [next(values) for _ in range(count)]

        r = next(values)
        if r != self.form.randomizer(self.prf_key, message):
            return False
        place, leaves = self.selection(self.form.digest(r, root, message))
        roots = b""
        for leaf in leaves:
            secret, *path = take(1 + self.fors_height)
            if secret != self.hash(place, FORS_PRF, 0, leaf, self.secret):
                return False
            node = self.hash(place, FORS_TREE, 0, leaf, secret)
            roots += self.climb(place, FORS_TREE, leaf, node, path)
        node = self.hash(place, FORS_ROOTS, 0, 0, roots)
        for layer in range(self.layers):
            digits = self.digits(node)
            node = self.leaf(place, take(len(digits)), digits)
            node = self.climb(place, TREE, place[2], node, take(self.height))
            place = (layer + 1, *divmod(place[1], 2**self.height))
        return node == root and not list(values)
