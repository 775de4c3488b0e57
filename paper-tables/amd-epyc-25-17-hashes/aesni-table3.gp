# Give this file to gnuplot in its own folder. Hollow marks are published figures.
data = "aesni-table3.dat"
set encoding utf8
set title "Hashing with AES and Rijndael-256: latency"
set xlabel ""
set ylabel "estimated-cycles per byte\0012(published: cycles per byte)"
set key outside right top Left reverse font ",8"
set grid ytics linecolor rgb "#dddddd" dashtype solid
set border 3
set tics nomirror
set errorbars small
set bmargin at screen 0.346
set label "on Westmere (Intel Core i5 650 at 3.20 GHz). The run was noisy\0073 see its tables." at screen 0.01, screen 0.030 font ",7"
set label "interleaved rounds in one process, with 95% intervals. The unit is estimated-cycles. Published: Efficient Hashing, Table 3," at screen 0.01, screen 0.062 font ",7"
set label "Measured on Zen 4 (AMD EPYC), family 25, model 17, on 2026-12-26, with gcc 12.2.0, at commit 54457201095b: medians from 96" at screen 0.01, screen 0.094 font ",7"
set yrange [0:*]
set offsets 0.5, 0.5, graph 0.05, 0
set autoscale xfix
set xtics ("Abreast-DM" 0, "DM" 1, "Hirose-DBL" 2, "Knudsen-Preneel" 3, "LANE*" 4, "LP231" 5, "LP362" 6, "Luffa*" 7, "MDC-2" 8, "MJH" 9, "MJH-Double" 10, "QPB-DBL" 11, "Peyrin et al. (I)" 12, "Peyrin et al. (II)" 13, "Shrimpton-Stam" 14) rotate by 40 right

set terminal pdfcairo noenhanced size 7in, 4.2in font "sans,10"
set output "aesni-table3.pdf"
plot data index 0 using 1:2:3:4 with yerrorbars pointtype 7 pointsize 0.6 linecolor rgb "\0043444444" title "4096 bytes, measured", \
     data index 1 using 1:2 with points pointtype 6 pointsize 0.6 linecolor rgb "\0043444444" title "4096 bytes, published"
set terminal svg noenhanced size 700, 420 font "sans,10" background "white"
set output "aesni-table3.svg"
replot
unset output
