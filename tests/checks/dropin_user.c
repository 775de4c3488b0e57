/* Prints F or H of standard input, depending on its length, through the functions of a SPHINCS-256
 * drop-in. */
#include <stdio.h>

int hash_n_n(unsigned char *out, const unsigned char *in);
int hash_2n_n(unsigned char *out, const unsigned char *in);

int main(void) {
    unsigned char in[64], out[32];
    const size_t length = fread(in, 1, sizeof in, stdin);
    const int failed = length == sizeof in ? hash_2n_n(out, in) : hash_n_n(out, in);
    return failed || fwrite(out, sizeof out, 1, stdout) != 1;
}
