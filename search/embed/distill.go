package embed

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/viterin/vek/vek32"
	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/mat"
)

// A File is one of the published files from which the table is distilled.
type File struct {
	Name   string
	Size   int64
	SHA256 string
}

// Revision is the path, on Hugging Face, of the folder that holds Files.
const Revision = "sentence-transformers/all-MiniLM-L6-v2/resolve/1110a243fdf4706b3f48f1d95db1a4f5529b4d41"

// Files are the vocabulary and the weights.
var Files = [...]File{
	{"vocab.txt", 231_508, "07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3"},
	{"model.safetensors", 90_868_376, "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db"},
}

const (
	// A piece is shown to the network after these, which bring out what it is about.
	prompt    = "[CLS] topic :"
	batchSize = 6
	// Words begin about here in the vocabulary, and go from common to rare.
	firstWord, commonestRank = 1900, 30
	// Each principal axis is divided by its variance to this power: enough to
	// keep the few strongest from deciding every comparison.
	whitening = 0.25
)

// Distill makes the table in dir from the Files in source, and reports the
// share that is done as it goes. A piece's vector is what the network makes of
// it, and is longer the rarer the piece.
func Distill(ctx context.Context, source, dir string, progress func(share float64)) error {
	lines, err := os.ReadFile(filepath.Join(source, Files[0].Name))
	if err != nil {
		return err
	}
	encoder, err := LoadEncoder(filepath.Join(source, Files[1].Name))
	if err != nil {
		return err
	}
	all := strings.Split(string(lines), "\n")
	var numbers []int
	var pieces []string
	for number, piece := range all {
		if isPlain(strings.TrimPrefix(piece, continuationMark)) {
			numbers, pieces = append(numbers, number), append(pieces, piece)
		}
	}
	var opening []int
	for piece := range strings.FieldsSeq(prompt) {
		opening = append(opening, slices.Index(all, piece))
	}
	vectors, err := encoder.encodeEach(ctx, opening, numbers, progress)
	if err != nil {
		return err
	}
	if err := encoder.refine(vectors, numbers); err != nil {
		return err
	}
	return Save(dir, pieces, vectors)
}

// refine turns the network's outputs for the pieces into vectors that can be summed.
func (e *Encoder) refine(vectors []Vector, pieces []int) error {
	usage := make([]float32, len(pieces))
	rank := func(i int) float64 { return float64(max(pieces[i]-firstWord, commonestRank)) }
	for i := range pieces {
		usage[i] = float32(1 / math.Sqrt(rank(i)))
	}
	// Twice, since what they all share is most of each, and hides how they lean together.
	standardize(vectors, usage)
	standardize(vectors, usage)
	if err := whiten(vectors, usage); err != nil {
		return err
	}
	standardize(vectors, usage)
	for i, piece := range pieces {
		vek32.MulNumber_Inplace(vectors[i][:], float32(math.Log(rank(i)))*vek32.Norm(row(e.pieces, piece)))
	}
	return nil
}

func (e *Encoder) encodeEach(ctx context.Context, opening, pieces []int, progress func(float64)) ([]Vector, error) {
	vectors := make([]Vector, len(pieces))
	var done atomic.Int64
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for first := 0; first < len(pieces) && ctx.Err() == nil; first += batchSize {
		workers.Go(func() error {
			var sequences [][]int
			for _, piece := range pieces[first:min(first+batchSize, len(pieces))] {
				sequences = append(sequences, append(slices.Clip(opening), piece))
			}
			copy(vectors[first:], e.Encode(sequences))
			progress(float64(done.Add(int64(len(sequences)))) / float64(len(pieces)))
			return nil
		})
	}
	return vectors, errors.Join(workers.Wait(), ctx.Err())
}

// standardize centres the vectors, weighted by usage, and gives each the length 1.
func standardize(vectors []Vector, usage []float32) {
	var mean Vector
	for i := range vectors {
		vek32.Add_Inplace(mean[:], vek32.MulNumber(vectors[i][:], usage[i]))
	}
	vek32.DivNumber_Inplace(mean[:], vek32.Sum(usage))
	for i := range vectors {
		vector := vectors[i][:]
		vek32.Sub_Inplace(vector, mean[:])
		vek32.DivNumber_Inplace(vector, vek32.Norm(vector))
	}
}

// whiten evens out the variance without rotating the vectors, so that every
// dimension goes on carrying about as much as any other when it is quantised.
func whiten(vectors []Vector, usage []float32) error {
	data := mat.NewDense(len(vectors), Size, nil)
	for i := range vectors {
		for j, value := range vectors[i] {
			data.Set(i, j, float64(value)*math.Sqrt(float64(usage[i])))
		}
	}
	var scatter mat.SymDense
	scatter.SymOuterK(1, data.T())
	var eigen mat.EigenSym
	if !eigen.Factorize(&scatter, true) {
		return errors.New("the model's vectors have no principal axes")
	}
	scales := eigen.Values(nil)
	// Layer normalisation leaves the weakest few axes empty.
	weakest := scales[5]
	for i, variance := range scales {
		scales[i] = math.Pow(max(variance, weakest), -whitening)
	}
	var axes, transform, whitened mat.Dense
	eigen.VectorsTo(&axes)
	transform.Product(&axes, mat.NewDiagDense(Size, scales), axes.T())
	whitened.Mul(data, &transform)
	for i := range vectors {
		for j, value := range whitened.RawRowView(i) {
			vectors[i][j] = float32(value / math.Sqrt(float64(usage[i])))
		}
	}
	return nil
}
