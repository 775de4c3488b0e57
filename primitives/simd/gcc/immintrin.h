/* Stands in for gcc's <immintrin.h> while the Makefile compiles kernels. The real header declares
 * the intrinsics of every instruction set, which costs half a second for each kernel. This one
 * includes only the parts that the kernels use. Plug-ins and exports get the real header, and so
 * does gcc from version 14 on, which arranges the parts differently. */
#if __GNUC__ >= 14
#    include_next <immintrin.h>
#elif !defined(_IMMINTRIN_H_INCLUDED)
#    define _IMMINTRIN_H_INCLUDED /* the parts refuse to be included without it */
#    include <smmintrin.h>
#    include <wmmintrin.h>
#    include <avxintrin.h>
#    include <avx2intrin.h>
#    include <shaintrin.h>
#    if defined(__AVX512F__) || defined(__VAES__)
typedef unsigned int __mmask32; /* from a part that is left out */
#        include <avx512fintrin.h>
#        include <avx512bwintrin.h>
#    endif
#    if defined(__VAES__)
#        include <vaesintrin.h>
#    endif
#endif
