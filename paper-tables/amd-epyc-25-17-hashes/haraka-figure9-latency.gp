# Give this file to gnuplot in its own folder. Hollow marks are published figures.
data = "haraka-figure9-latency.dat"
set encoding utf8
set title "Haraka-512 with three mixing layers: latency, P = 1"
set xlabel "rounds T, of two AES rounds each"
set ylabel "estimated-cycles per byte"
set key outside right top Left reverse font ",8"
set grid ytics linecolor rgb "#dddddd" dashtype solid
set border 3
set tics nomirror
set errorbars small
set bmargin at screen 0.278
set label "to 4. The run was noisy\0073 see its tables." at screen 0.01, screen 0.030 font ",7"
set label "of blend and shuffle-xor are our choice. The T rounds run in a loop, on up to 2 inputs at once\0073 Table 5\0047s are unrolled, on up" at screen 0.01, screen 0.062 font ",7"
set label "interleaved rounds in one process, with 95% intervals. The unit is estimated-cycles. After Figure 9 of Haraka v2. The details" at screen 0.01, screen 0.094 font ",7"
set label "Measured on Zen 4 (AMD EPYC), family 25, model 17, on 2026-12-26, with gcc 12.2.0, at commit 54457201095b: medians from 96" at screen 0.01, screen 0.126 font ",7"
set yrange [0:*]
set offsets 0.5, 0.5, graph 0.05, 0
set autoscale xfix

set terminal pdfcairo noenhanced size 7in, 4.2in font "sans,10"
set output "haraka-figure9-latency.pdf"
plot data index 0 using 1:2:3:4 with yerrorlines pointtype 7 pointsize 0.6 linecolor rgb "\00430072B2" title "mix, measured", \
     data index 1 using 1:2:3:4 with yerrorlines pointtype 5 pointsize 0.6 linecolor rgb "\00430072B2" title "blend, measured", \
     data index 2 using 1:2:3:4 with yerrorlines pointtype 9 pointsize 0.6 linecolor rgb "\00430072B2" title "shuffle-xor, measured"
set terminal svg noenhanced size 700, 420 font "sans,10" background "white"
set output "haraka-figure9-latency.svg"
replot
unset output
