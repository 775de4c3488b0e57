#include "scheme/family.h"

void hbs_scheme_set_name(hbs_scheme *scheme, const char *name) {
    memset(scheme->name, 0, sizeof scheme->name);
    memcpy(scheme->name, name, hbs_min(strlen(name), sizeof scheme->name - 1));
}

bool hbs_name_fixes_hash(const hbs_family *family, const char *name) {
    hbs_scheme scheme = {.family = family};
    return family->parse(&scheme, name) && scheme.hash;
}

static int lower(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

const char *hbs_after_prefix(const char *name, const char *prefix) {
    for (; *prefix; name++, prefix++)
        if (lower(*name) != lower(*prefix))
            return NULL;
    return name;
}

bool hbs_same_name(const char *a, const char *b) {
    const char *rest = hbs_after_prefix(a, b);
    return rest && !*rest;
}

bool hbs_parse_listed(hbs_scheme *scheme, size_t *i, const char *name) {
    const hbs_family *family = scheme->family;
    for (*i = 0; *i < family->set_count; ++*i) {
        if (hbs_same_name(family->set_name(*i), name)) {
            hbs_scheme_set_name(scheme, family->set_name(*i));
            return true;
        }
    }
    return false;
}
