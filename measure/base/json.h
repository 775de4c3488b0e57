/* These write one member of a line of JSON, followed by a comma. */
#ifndef HBS_JSON_H
#define HBS_JSON_H

#include <stdint.h>
#include <stdio.h>

/* An empty text is written as null. */
void hbs_print_text(FILE *out, const char *key, const char *text);
void hbs_print_hex(FILE *out, const char *key, const uint8_t *bytes, size_t length);

#endif
