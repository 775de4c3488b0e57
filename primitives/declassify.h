/* Marks bytes that come from secrets, but that a verifier learns anyway, so that code may branch on
 * them. Our constant-time check and SUPERCOP's TIMECOP each have a function for that. In any other
 * build the macro does nothing. */
#ifndef HBS_DECLASSIFY_H
#define HBS_DECLASSIFY_H

#include <stddef.h>

#if defined(HBS_CHECK_SECRETS)
void hbs_declassify(const void *bytes, size_t length);
#    define HBS_DECLASSIFY hbs_declassify
#elif defined(SUPERCOP)
#    include <crypto_declassify.h>
#    define HBS_DECLASSIFY crypto_declassify
#else
#    define HBS_DECLASSIFY(bytes, length) ((void)0)
#endif

#endif
