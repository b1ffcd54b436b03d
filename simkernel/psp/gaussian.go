package psp

import (
	"math"
	"math/rand/v2"

	"example.org/repro/simkernel/fmath"
	"example.org/repro/simkernel/rng"
)

// A gaussian is a multivariate normal distribution. Gonum's would not give the same bits on every CPU.
type gaussian struct {
	mean      []float64
	root      [][]float64 // the covariance's Cholesky factor; row i has i+1 entries
	logVolume float64     // log det root
}

// minVariance keeps the density finite on a region without volume.
const minVariance = 1e-24

func standardGaussian(mean []float64) gaussian {
	g := gaussian{mean: mean}
	for i := range mean {
		g.root = append(g.root, append(make([]float64, i), 1))
	}
	return g
}

// fitGaussian has the points' mean, and their covariance plus that of prior scaled by weight.
func fitGaussian(points [][]float64, prior gaussian, weight float64) gaussian {
	n := float64(len(points))
	g := gaussian{mean: make([]float64, len(prior.mean))}
	for _, point := range points {
		for i, x := range point {
			g.mean[i] += x / n
		}
	}
	for i := range g.mean {
		row := make([]float64, i+1)
		g.root = append(g.root, row)
		for j := range row {
			covariance := float64(weight * weight * dot(prior.root[j], prior.root[i]))
			for _, point := range points {
				covariance += (point[i] - g.mean[i]) * (point[j] - g.mean[j]) / n
			}
			rest := covariance - dot(row[:j], g.root[j])
			if j < i {
				row[j] = rest / g.root[j][j]
			} else {
				row[j] = math.Sqrt(max(rest, minVariance))
			}
		}
		g.logVolume += fmath.Log(row[i])
	}
	return g
}

// draw samples the distribution, moved to centre and stretched by scale.
func (g gaussian) draw(centre []float64, scale float64, random *rand.Rand) []float64 {
	z, point := make([]float64, len(centre)), make([]float64, len(centre))
	for i := range z {
		z[i] = normal(random)
		point[i] = centre[i] + float64(scale*dot(g.root[i], z))
	}
	return point
}

// distance is the squared Mahalanobis distance from the mean.
func (g gaussian) distance(point []float64) float64 {
	z := make([]float64, 0, 32)
	for i, row := range g.root {
		z = append(z, (point[i]-g.mean[i]-dot(z, row))/row[i])
	}
	return dot(z, z)
}

// density is that of the distribution stretched by scale, at a point with the given distance.
func (g gaussian) density(distance, scale float64) float64 {
	logNorm := g.logVolume + float64(float64(len(g.mean))*fmath.Log(scale*math.Sqrt2*math.SqrtPi))
	return fmath.Exp(-distance/(2*scale*scale) - logNorm)
}

// normal draws from the standard normal distribution by Marsaglia's polar method.
func normal(random *rand.Rand) float64 {
	for {
		x, y := rng.Uniform(random, -1, 1), rng.Uniform(random, -1, 1)
		if s := float64(x*x) + float64(y*y); 0 < s && s < 1 {
			return x * math.Sqrt(-2*fmath.Log(s)/s)
		}
	}
}

// dot sums over the length of a.
func dot(a, b []float64) float64 {
	sum := 0.0
	for i, x := range a {
		sum += float64(x * b[i])
	}
	return sum
}
