module example.org/walk

go 1.26.0

require example.org/repro v0.0.0

replace example.org/repro => ../..
