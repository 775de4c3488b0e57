/* Code that never runs. Linked before each object of the worker, it moves every function to another
 * place in its cache line and its page. measure/rules.mk gives each layout its own size. */
#ifndef HBS_PADDING
#    define HBS_PADDING "16"
#endif

__asm__(".text\n.space " HBS_PADDING);

typedef int hbs_padding; /* C allows no file without a declaration */
