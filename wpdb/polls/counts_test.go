package polls

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestPercentagesSumTo100AndStayWithinAPoint(t *testing.T) {
	three := []Option{{Key: "a"}, {Key: "b"}, {Key: "c"}}
	require.Equal(t, Counts{"a": 34, "b": 33, "c": 33}, summarize(three, Counts{"a": 1, "b": 1, "c": 1}).Percent)
	require.Equal(t, Counts{"a": 0, "b": 33, "c": 67}, summarize(three, Counts{"b": 1, "c": 2}).Percent)
	require.Equal(t, Counts{"a": 0, "b": 0, "c": 0}, summarize(three, nil).Percent)

	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		options, counts := make([]Option, minOptions+random.IntN(maxOptions-1)), Counts{"0": 1}
		for i := range options {
			options[i].Key = strconv.Itoa(i)
			counts[options[i].Key] += random.Int64N(1 << random.IntN(40))
		}
		summary, sum := summarize(options, counts), int64(0)
		for key, percent := range summary.Percent {
			sum += percent
			require.InDelta(t, 100*float64(counts[key])/float64(summary.Total), percent, 1)
			require.False(t, counts[key] == 0 && percent != 0)
		}
		require.EqualValues(t, 100, sum)
	}
}
