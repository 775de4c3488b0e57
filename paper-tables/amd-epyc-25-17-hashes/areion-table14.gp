# Give this file to gnuplot in its own folder. Hollow marks are published figures.
data = "areion-table14.dat"
set encoding utf8
set title "Authenticated encryption: throughput"
set xlabel "message bytes"
set ylabel "estimated-cycles per byte\0012(published: cycles per byte)"
set key outside right top Left reverse font ",8"
set grid ytics linecolor rgb "#dddddd" dashtype solid
set border 3
set tics nomirror
set errorbars small
set bmargin at screen 0.246
set label "Lake (Intel Core i9-12900K, P-core, at 3.20 GHz). The run was noisy\0073 see its tables." at screen 0.01, screen 0.030 font ",7"
set label "interleaved rounds in one process, with 95% intervals. The unit is estimated-cycles. Published: Areion, Table 14, on Alder" at screen 0.01, screen 0.062 font ",7"
set label "Measured on Zen 4 (AMD EPYC), family 25, model 17, on 2026-12-26, with gcc 12.2.0, at commit 54457201095b: medians from 96" at screen 0.01, screen 0.094 font ",7"
set logscale x 2
set logscale y 2
set offsets graph 0.03, graph 0.03

set terminal pdfcairo noenhanced size 7in, 4.2in font "sans,10"
set output "areion-table14.pdf"
plot data index 0 using 1:2:3:4 with yerrorlines pointtype 7 pointsize 0.6 linecolor rgb "\0043009E73" title "Areion256-OPP, measured", \
     data index 1 using 1:2 with linespoints dashtype 2 pointtype 6 pointsize 0.6 linecolor rgb "\0043009E73" title "Areion256-OPP, published", \
     data index 2 using 1:2:3:4 with yerrorlines pointtype 5 pointsize 0.6 linecolor rgb "\0043009E73" title "Areion256-OTR, measured", \
     data index 3 using 1:2 with linespoints dashtype 2 pointtype 4 pointsize 0.6 linecolor rgb "\0043009E73" title "Areion256-OTR, published", \
     data index 4 using 1:2:3:4 with yerrorlines pointtype 9 pointsize 0.6 linecolor rgb "\004356B4E9" title "Simpira256-OPP, measured", \
     data index 5 using 1:2 with linespoints dashtype 2 pointtype 8 pointsize 0.6 linecolor rgb "\004356B4E9" title "Simpira256-OPP, published", \
     data index 6 using 1:2:3:4 with yerrorlines pointtype 11 pointsize 0.6 linecolor rgb "\004356B4E9" title "Simpira256-OTR, measured", \
     data index 7 using 1:2 with linespoints dashtype 2 pointtype 10 pointsize 0.6 linecolor rgb "\004356B4E9" title "Simpira256-OTR, published"
set terminal svg noenhanced size 700, 420 font "sans,10" background "white"
set output "areion-table14.svg"
replot
unset output
