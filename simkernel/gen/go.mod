module example.org/repro/simkernel/gen

go 1.26.0
