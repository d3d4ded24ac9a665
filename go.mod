module hs2d

go 1.26
