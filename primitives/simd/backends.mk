# The SIMD back ends (backends.h) and their compiler flags. A file kernel_KIND*.c is compiled once
# for each back end of its kind. hbsbench reads this file too, so it holds only plain assignments.
BACKENDS_aes := bitsliced aesni vaes256 vaes512 armv8
BACKENDS_lanes := generic avx2 avx512 neon
BACKENDS_words := $(BACKENDS_lanes) scalar bmi2
BACKENDS_shani := shani armsha

# A drop-in hashes one input at a time, so it holds only these.
NARROW_BACKENDS := bitsliced scalar aesni bmi2 shani armv8 armsha

# All others run on every architecture.
X86_BACKENDS := aesni vaes256 vaes512 bmi2 avx2 avx512 shani
ARM_BACKENDS := armv8 neon armsha

FLAGS_bitsliced := -DHBS_SMALL_CODE
FLAGS_bmi2 := -mbmi -mbmi2 -mavx2
FLAGS_avx2 := $(FLAGS_bmi2)
FLAGS_avx512 := $(FLAGS_avx2) -mavx512f -mavx512bw -mavx512dq -mavx512vl
FLAGS_aesni := $(FLAGS_avx2) -maes
FLAGS_vaes256 := $(FLAGS_aesni) -mvaes
FLAGS_vaes512 := $(FLAGS_avx512) -maes -mvaes
# clang would copy with 256-bit registers, after which SHA-NI is slow on Intel's cores.
FLAGS_shani := $(FLAGS_avx2) -msha -mprefer-vector-width=128
FLAGS_armv8 := -march=armv8-a+crypto
FLAGS_armsha := $(FLAGS_armv8)
