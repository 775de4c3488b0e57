#include "measure/base/json.h"

void hbs_print_text(FILE *out, const char *key, const char *text) {
    fprintf(out, "\"%s\":%s", key, *text ? "\"" : "null");
    for (const unsigned char *c = (const unsigned char *)text; *c; c++) {
        if (*c < ' ' || *c == '"' || *c == '\\')
            fprintf(out, "\\u%04x", *c);
        else
            fputc(*c, out);
    }
    fputs(*text ? "\"," : ",", out);
}

void hbs_print_hex(FILE *out, const char *key, const uint8_t *bytes, size_t length) {
    fprintf(out, "\"%s\":\"", key);
    for (size_t i = 0; i < length; i++)
        fprintf(out, "%02x", bytes[i]);
    fputs("\",", out);
}
