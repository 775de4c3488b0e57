/* These cases come from tests/vectors/slhdsa.json, which names their sources. */
#include "scheme/instruments.h"
#include "sphincs-haraka/slhdsa/answers_digest.h"

static const char slhdsa_128s_seed[] =
    "84d92daa71d307bc55e7d9f91d95ddbafc1baa71aaeb77cd3493c6feedf96b51288faf263e78c48df75aced0"
    "c9fa8e9f";
static const char slhdsa_128s_message[] =
    "2436c51b0aa38e89b1b565d3dd0b038566e51dc16fa8d84f7293ccebbce3469641bcbba860a0afff8ececfb7"
    "45ad6476b16dce96dc3a7928de5a0d";
static const char slhdsa_128f_seed[] =
    "a545381db1efa04983afe9b828b3f599b6dd99c5ae093b9710dd45ccee75197be1013936871ef858c406c546"
    "84609b77";
static const char slhdsa_128f_message[] =
    "843ab648890e8c68d688e905b04782a3d775983d8786052d0548278175679c48157790dd0e4f339ae12333dc"
    "ea7aed60def9db0f3315fbb565793d";
static const char slhdsa_192s_seed[] =
    "627714d171a603ab1e86292874149f3a74e3d681267eb3ef6ecc7efcb1e31f662b1a4e25467959a034389e8c"
    "7714bab422fee59952cb66914b97745706eb72f0d3db60ce3ea9a1cc";
static const char slhdsa_192s_message[] =
    "1061d5c8b6fee35d59bc3246f429a0bef69b1e7b1949c1abaf156ebd25a1b0dc4ef4443ad166f1ebb9fabaf2"
    "d7e54cd9ce0dcbaa53bc2b474a9199";
static const char slhdsa_192f_seed[] =
    "8ad3720dfba35e1d436ab748c4d321a5e94a54dd6abe9b259d1fde6d4bd58730df2d99faa106282a59852420"
    "0e6c20a6be5c78ad80acab349de2e52d63f73b48c2279928b78616bd";
static const char slhdsa_192f_message[] =
    "69c49b365eb5f0894b6d766e422a96af475bd9dd8bfe98b45cd541f3e2983ede25ef225c9c74e2dea2c3ba17"
    "b55780d5af0e4f7571c2dd5671d998";
static const char slhdsa_256s_seed[] =
    "f87549b30c7f4c9925564363c4a08ac02136c92fd39e79892112393dedf6e3aa38327faa3007d72652ab630e"
    "aaf73ee0910b29ddd5b52b1d1de468048ffc3864f83b3fe94f2e591fdffc4faaaa1b68d9ab7e4412ef8979a5"
    "388682b833f1a380";
static const char slhdsa_256s_message[] =
    "78b307728cbf2ac892fedccd099c6886ced99d58d3dee4688f8faa78f4d4989cc1156cedf71f75a724cad4ff"
    "dd5982a2c7d184a31676a1d586c482";
static const char slhdsa_256f_seed[] =
    "0804ead4b648c1070262ebef8ad8831ebcddccd8ddda54a8ca4037b5c8216d95b75057d5e54aefbe0bceb09e"
    "cb9df417664191b5d849569a5a404e9bcb9d78a4080c0f733961527b80c196e196095b2c4bb892d05f7f65c6"
    "e859e139a7e2dde9";
static const char slhdsa_256f_message[] =
    "89c322a98a61d4cbf1397cfc6224e6255c1a97710a513af20c0b57967a42bf7840a24c7077a4ed5c52fc540c"
    "8b8c94ef205dc4ab28fee3319200ae";

static const hbs_answer answers[] = {
    {"SLH-DSA-SHA2-128s", NULL, 0, slhdsa_128s_seed, slhdsa_128s_message,
     "c971ffda4d093633d0899251cdc33943c9718820a25cc26faee84c1f2d352f8a"},
    {"SLH-DSA-SHAKE-128s", NULL, 0, slhdsa_128s_seed, slhdsa_128s_message,
     "32d80396b1809ac76413d570516e1889186e937f1c7aed8c9d4384aecf019af9"},
    {"slhdsa-128s", "haraka", 0, slhdsa_128s_seed, slhdsa_128s_message,
     "4d32eb529466db23cc22d64eae28893da78de6353f4e266f098287e634b4b9df"},
    {"SLH-DSA-SHA2-128f", NULL, 0, slhdsa_128f_seed, slhdsa_128f_message,
     "e0da0b97000e683cf8c5304c72e48bb145a93cfabb9544b9bd49375268566c0e"},
    {"SLH-DSA-SHAKE-128f", NULL, 0, slhdsa_128f_seed, slhdsa_128f_message,
     "27d4d983a3831cbfc45e694859f7c155a920b8e9e635bfe1daf1232a17d08899"},
    {"slhdsa-128f", "haraka", 0, slhdsa_128f_seed, slhdsa_128f_message,
     "f398f757a7d2ad937d3c8d9a124ea39aeda183118ef0dca2530f53f425527733"},
    {"SLH-DSA-SHA2-192s", NULL, 0, slhdsa_192s_seed, slhdsa_192s_message,
     "df9ec24f423c008a30f278d6c93512a8357f6468de8a89bccf48b55f9fc8fdd6"},
    {"SLH-DSA-SHAKE-192s", NULL, 0, slhdsa_192s_seed, slhdsa_192s_message,
     "da8dbec931eb20bcb960866c71390ffb7e8749a568217779fb4a224e0a966707"},
    {"slhdsa-192s", "haraka", 0, slhdsa_192s_seed, slhdsa_192s_message,
     "d428f49c50e77da1b1545736334de0bd4d2fd243b882aaff6f9cbcf60e5f878f"},
    {"SLH-DSA-SHA2-192f", NULL, 0, slhdsa_192f_seed, slhdsa_192f_message,
     "b48ce6f92cc182bcede72048ae34504c77ee3b2028009aa17e07e082e9c087b9"},
    {"SLH-DSA-SHAKE-192f", NULL, 0, slhdsa_192f_seed, slhdsa_192f_message,
     "890439d320e05bef6120e35bd35cb8d2500c49d8bed98cc017ad31c03d70e992"},
    {"slhdsa-192f", "haraka", 0, slhdsa_192f_seed, slhdsa_192f_message,
     "b7fc4d2ee6a3513fd07742b0b71568f90731500b6c2cf2f9229b5ed8231b6baf"},
    {"SLH-DSA-SHA2-256s", NULL, 0, slhdsa_256s_seed, slhdsa_256s_message,
     "266fd978d7b1c8e80a9e65463ac253c4ec3ebb2ded9de602dc1ce7211d0777a8"},
    {"SLH-DSA-SHAKE-256s", NULL, 0, slhdsa_256s_seed, slhdsa_256s_message,
     "ac62b0c0306d5c8a978938a03d8b5be5882d3e6de13c81cfc2be11fc4d81c809"},
    {"slhdsa-256s", "haraka", 0, slhdsa_256s_seed, slhdsa_256s_message,
     "91fda4b68070492bf2899c3a6150e4d83341e678f1e3774a061b603246db7649"},
    {"SLH-DSA-SHA2-256f", NULL, 0, slhdsa_256f_seed, slhdsa_256f_message,
     "a719f3d345575f1312b42efc38a133b608cb98a25822a49e4c3b5b3f8053b991"},
    {"SLH-DSA-SHAKE-256f", NULL, 0, slhdsa_256f_seed, slhdsa_256f_message,
     "69125fbdddaee8c3e06cf1fb0ba0c0b32bcea70dd38fa4718611ee4046ee7591"},
    {"slhdsa-256f", "haraka", 0, slhdsa_256f_seed, slhdsa_256f_message,
     "e447e814024aa95ad70f1eac0f1598cd0726db932565aad06b5c441beddcd243"},
    {"slhdsa-128f", "ascon", 0, ascon_128f_seed, ascon_128f_message,
     "1b850c1f7f792ef6713314abc84c0686ef75b086c790faa681be834cb6fe3e6f"},
    {"slhdsa-192f", "ascon", 0, ascon_192f_seed, ascon_192f_message,
     "186a43b4b9d587c51e7ba45d4d251cb4959e98b557fa907ebeab2d9441e5ca9a"},
    {"slhdsa-128f", "turboshake256", 0, turboshake256_128f_seed, turboshake256_128f_message,
     "249951d4845ab2a13f65d1f635ab210fdbc73b597da5377d97bc85083cecaeec"},
    {"slhdsa-192f", "turboshake256", 0, turboshake256_192f_seed, turboshake256_192f_message,
     "3fc00b734c19daaafc001b56a8964fe90262e5d041353f8a0a4e54372308a33f"},
    {"slhdsa-128f", "blake3", 0, blake3_128f_seed, blake3_128f_message,
     "a5c84f484feb1b067df8d159a26199bf8a58948e859ca63e91966218a30f189d"},
    {"slhdsa-192f", "blake3", 0, blake3_192f_seed, blake3_192f_message,
     "fdb704c96cdd81908da3ffb123d4a5507b65b4e40a21f918fd633a9eca475796"},
    {"slhdsa-128f", "blake2s", 0, blake2s_128f_seed, blake2s_128f_message,
     "680972d6d8f8f3c2f0d5044e892b7bea62f6e415d36984d931fa5d070da179d9"},
    {"slhdsa-192f", "blake2s", 0, blake2s_192f_seed, blake2s_192f_message,
     "8a71e18021ae040854bdb89dae04b95624d16f81fda23896dec36eb62f15bba6"},
    {0},
};
