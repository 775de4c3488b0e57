/* These cases come from tests/vectors/lms.json, which names their source. */
#include "scheme/instruments.h"

static const char lms_n32_h5_w1_seed[] =
    "73a9bef499bbf4dc7bd2a4f2c8af5bd99f267a0ed3197217dd2bba1537436e5c2441e3d54410492b788768bc"
    "ff2218cf";
static const char lms_n32_h5_w1_message[] =
    "c12f4f8b12cd8aefd2f6e1716f7b8780ce6cab44e78db5e6265632094a04fcde45a00607b90c305da0480377"
    "e97e8dee32ee8651ab4f62e8a84861";
static const char lms_n32_h5_w8_l2_seed[] =
    "738d717d843e734763cbc1ec5e37817fb91e37804ebef083efc9ded4e2d3d4cbdec69a5a293a64a99d8402e2"
    "ff7b6674";
static const char lms_n32_h5_w8_l2_message[] =
    "1fd0d7b9b7ee2702ddfc5be804bda7d0eec4ff302ae33fffa714aabea2192d1ba8d20a0fd3db0c93f01a25a7"
    "df5f850c32dde9451fac79978a033a";
static const char lms_n32_h10_w4_seed[] =
    "4f2b0e44fe4ead3e35a722d391f2e13598858ef172ce6de13261750fb954446ce238e1e532c38ab70ea268c2"
    "69d52808";
static const char lms_n32_h10_w4_message[] =
    "46a8b6202efe37d0f26b9bef66e73828d9001bbcae81092f8651e9853ed805b1fae47e000472b4624dbce696"
    "5e990c0becee4dcbdabd70fd97713f";
static const char lms_n24_h10_w2_seed[] =
    "caec48090fff1201838e1d58712d3ff0a955809d96a2b4a06bd511be14da67bf2b19f51ca50a3949";
static const char lms_n24_h10_w2_message[] = "ab";
static const char lms_n24_h5_w4_l3_seed[] =
    "b070c2406a2497089f37b721401c42296fb3b32b44108b18865c11743d5294a22cbf4d3b06461d82";
static const char lms_n24_h5_w4_l3_message[] = "3b";
static const char lms_n32_h5_w2_seed[] =
    "7e3e5bcec52e096f8a0df46c80c0f1825b667505ad6ac194403f629748b81d0db0dba5e13d1f036b9a1fcbed"
    "10a16a86";
static const char lms_n32_h5_w2_message[] = "";
static const char lms_n32_h5_w4_l2_seed[] =
    "a8723e31e7fea21ddb47519201c8965ff2c14b64e4d646b795df9576001bc123f4a6eac0a9ed4d584f822165"
    "12c33fe3";
static const char lms_n32_h5_w4_l2_message[] =
    "815cf7c6d1df0d0b627e38b9a68aafb4af9e797f4ac76e4a46aa8a5b3f51a8f5ff4a0075d1253724f40c79cc"
    "1a44fa5f456ad94406a2f47b9dd7bb863da3a4dd8257417a613834b8270367f4828a58ba44e1e9cd7e5a416b"
    "f6149bee9cadfb7d177604d6e62123ae3ab4f84b6236096551ee4b3b89cc0928974e217d4fdfb7986f636842"
    "0b806e8cb8b87a6d470e14b20e22dcad7a0affb2ef1228eb1d6695158c94fd959f2851baa4d45ed1e06b6493"
    "c9009018658837120691265bab24172d1b6a6cff9c6e968b";
static const char lms_n24_h5_w8_seed[] =
    "ab24ca5bb39c66c8f4a2abc366fdcc9251cb9aba18520f2545fa7677c062f170efc307b8f2c48507";
static const char lms_n24_h5_w8_message[] = "d0";
static const char lms_n24_h5_w1_l8_seed[] =
    "d71d630407e02567347e77f19a536e37f320beba0c84bb9122e93f9b00d9c2621540c3e7d0f42a37";
static const char lms_n24_h5_w1_l8_message[] =
    "528dccd0d9f4c68e18295ac4db2035cdfbec1433d6b73f46aae286bea907e0eb6d0013966679899446c70531"
    "69c5637d305bdfcd902ca79c49a74b23e7062c020e3fc19cf503bfadd4b4346f7909687b97e6f14020e27083"
    "d093eb900ee06e2c79019377b66874b633b77a347747eef80df27ef72ccf99c2f8aea4122a2ca959260dc700"
    "d177dae7afb0447cb8947d889e2e52d6b25a49abb0098da8aafbc010a30632c15e93709754fd287cf585c8ec"
    "ded8bfac458c18ec8564bb55860e95754b8656445246a5e0";

static const hbs_answer answers[] = {
    {"lms-n32-h5-w1", "sha256", 21, lms_n32_h5_w1_seed, lms_n32_h5_w1_message,
     "98d0b7bd22c0a035efafd779ddb9d5cd7d6e3debc75f2a9609d618575f7ed672"},
    {"lms-n32-h5-w8-l2", "sha256", 32, lms_n32_h5_w8_l2_seed, lms_n32_h5_w8_l2_message,
     "7a4d314f8bd9e40e910b14ed40ccbf1fb769b1b37d83c55652c1b01fc09dbafe"},
    {"lms-n32-h10-w4", "sha256", 58, lms_n32_h10_w4_seed, lms_n32_h10_w4_message,
     "e1479dd7c50f2fcf6e369dc33832968411deb0201b66b6a8847798dc54069470"},
    {"lms-n24-h10-w2", "sha256", 345, lms_n24_h10_w2_seed, lms_n24_h10_w2_message,
     "94c032744a941cb6a0fae40a8ecb82e16548129b2c417dc5a1a90bb61b9b93a9"},
    {"lms-n24-h5-w4-l3", "sha256", 32, lms_n24_h5_w4_l3_seed, lms_n24_h5_w4_l3_message,
     "1b255f2844dabc32e3bc324046ea108695cf2153d1ddc978a01ec9583dad71d0"},
    {"lms-n32-h5-w2", "shake256", 18, lms_n32_h5_w2_seed, lms_n32_h5_w2_message,
     "440810633f15eb728b968aecce815b2fbf7098f6c3cda62e18bf3f8967fdc628"},
    {"lms-n32-h5-w4-l2", "shake256", 32, lms_n32_h5_w4_l2_seed, lms_n32_h5_w4_l2_message,
     "7b3f8abcd009441cdabf47b25db7700de89a1b1db0303d3d3ecd316be6dba375"},
    {"lms-n24-h5-w8", "shake256", 25, lms_n24_h5_w8_seed, lms_n24_h5_w8_message,
     "782af7936f58bbfc15287d3194784775bce9b4a582d342bebfaa60bd3ea971a8"},
    {"lms-n24-h5-w1-l8", "sha256", 32, lms_n24_h5_w1_l8_seed, lms_n24_h5_w1_l8_message,
     "91fb91dec39ac8272d1455d41a4450a5b65ecaf281c07e623f7e5c527baac957"},
    {0},
};
