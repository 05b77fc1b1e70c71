package human

import (
	"testing"
	"time"
)

func TestWording(t *testing.T) {
	for _, test := range [][2]string{
		{Score(1234567), "1,234,567"}, {Score(1428.437), "1,428.4"}, {Score(-0.012345678), "-0.012346"}, {Score(2e-9), "2e-09"}, {Score(0), "0"},
		{Signed(3), "+3"}, {Percent(0.99999), "99.9%"}, {Percent(1), "100%"}, {Ratio(0.01894), "0.0189×"}, {Ratio(1270.4), "1,270×"},
		{Duration(30), "30 ns"}, {Duration(1549 * time.Microsecond), "1.55 ms"}, {Duration(200 * time.Second), "3m20s"},
		{Plural(1, "case"), "1 case"}, {Plural(4096, "case"), "4,096 cases"}, {Memory(0), None}, {Memory(2048), "2.0 MiB"},
	} {
		if test[0] != test[1] {
			t.Errorf("got %q, want %q", test[0], test[1])
		}
	}
}
