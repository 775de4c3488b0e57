#include "hbs.h"

const char *hbs_version(void) {
    return HBS_VERSION;
}

const char *hbs_status_message(hbs_status status) {
    static const char *const messages[] = {
        [-HBS_OK] = "success",
        [-HBS_ERR_BAD_SIGNATURE] = "the signature is not valid",
        [-HBS_ERR_ARGUMENT] = "an argument is NULL or out of range",
        [-HBS_ERR_LENGTH] = "a key, seed, digest or randomness has the wrong length",
        [-HBS_ERR_CAPACITY] = "an output buffer is too small",
        [-HBS_ERR_UNKNOWN_SCHEME] = "unknown scheme",
        [-HBS_ERR_UNKNOWN_HASH] = "unknown hash",
        [-HBS_ERR_UNKNOWN_ISA] = "unknown instruction-set tier",
        [-HBS_ERR_UNKNOWN_ENGINE] = "unknown engine",
        [-HBS_ERR_CPU] = "this CPU lacks the instruction-set tier",
        [-HBS_ERR_MEMORY] = "out of memory",
        [-HBS_ERR_RANDOM] = "the random source failed",
        [-HBS_ERR_HASH_MISMATCH] = "the scheme does not take this hash",
        [-HBS_ERR_UNKNOWN_OID] = "unknown OID",
        [-HBS_ERR_STATEFUL] = "the scheme is stateful, and signs with hbs_sign_stateful",
        [-HBS_ERR_INDEX] = "the index is past the key's last",
        [-HBS_ERR_KEY_USED_UP] = "the key is used up",
        [-HBS_ERR_KEY_MISMATCH] = "the key belongs to another parameter set",
        [-HBS_ERR_KEY_DAMAGED] = "the secret key is damaged",
        [-HBS_ERR_KEY_VERSION] = "the secret key has an unknown format version",
        [-HBS_ERR_CONTEXT_LENGTH] = "the context string has more than 255 bytes",
        [-HBS_ERR_NO_CONTEXT] = "the scheme takes no context string",
        [-HBS_ERR_NO_HEDGING] = "the scheme has no hedged mode",
        [-HBS_ERR_NO_INTERFACE] = "the scheme has no pre-hash or internal interface",
        [-HBS_ERR_UNKNOWN_PREHASH] = "unknown digest for pre-hash signing",
    };
    const unsigned i = 0U - (unsigned)status;
    return i < sizeof messages / sizeof *messages && messages[i] ? messages[i] : "unknown status";
}
