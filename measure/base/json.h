/* Members of the worker's lines of JSON. Each ends with a comma. */
#ifndef HBS_JSON_H
#define HBS_JSON_H

#include <stdint.h>
#include <stdio.h>

/* An empty text is null. */
void hbs_print_text(FILE *out, const char *key, const char *text);
void hbs_print_hex(FILE *out, const char *key, const uint8_t *bytes, size_t length);

#endif
