/* Names the timer, once it has seen it advance. The worker never reads it under an emulator. */
#include "measure/timing/clocks.h"
#include "tests/c/check.h"

#include <unistd.h>

int main(void) {
    const hbs_clocks clocks = hbs_real_clocks(false);
    const uint64_t start = clocks.read_timer();
    usleep(1000);
    CHECK(clocks.read_timer() > start);
    printf("%s, %s\n", clocks.timer_name,
           clocks.loops.latency_loop ? "calibrated" : "not calibrated");
    return 0;
}
