package main

import (
	"fmt"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"time"

	"pzl/internal/text/human"
)

func (b *bench) game() {
	b.dellacherieSpeed()

	b.generate("low.in", "tetris-game", 500, "--height", "10", "--pieces", "100000")
	b.on("game.db", "run", "low.in", "--engine", "tetris-game@2")
	const published = 2426
	lines := b.number("game.db", "SELECT sum(lines) / 500.0 FROM run_placements")
	b.row("`tetris-game@2`, mean lines over 500 games 10 high, beside the published mean", human.Score(lines), human.Count(published),
		human.Ratio(lines/published), "within 15%", lines >= 0.85*published && lines <= 1.15*published)

	b.generate("games.in", "tetris-game", 50)
	b.on("game.db", "run", "games.in", "--engine", "tetris-game@3").saying(allAccepted(50))
	mean := b.number("game.db", "SELECT avg(score) FROM run_results WHERE set_name = 'games'")
	each := time.Duration(1e6 * b.number("game.db", "SELECT avg(time_ms) FROM run_results WHERE set_name = 'games'"))
	b.row("`tetris-game@3`, mean score and time over 50 games of 1,000 pieces", human.Score(mean)+", "+human.Duration(each), "", "",
		"at least 115,000, about 1 s", mean >= 115_000 && each <= time.Second)
}

func (b *bench) number(archive, query string) float64 {
	_, value, _ := strings.Cut(b.on(archive, "query", query, "--format", "csv").stdout, "\n")
	number, err := strconv.ParseFloat(strings.TrimSpace(value), 64)
	must(err)
	return number
}

// dellacherieSpeed goes through `go test`, since the cell-by-cell player is kept in the tests.
func (b *bench) dellacherieSpeed() {
	pieces := func(player string) func() time.Duration {
		return func() time.Duration {
			out, err := exec.Command("go", "test", "./engine/tetrisgame", "-run", "^$", "-bench", "Dellacherie/"+player, "-benchtime", "300ms").Output()
			must(err)
			found := regexp.MustCompile(`([\d.]+) pieces/s`).FindSubmatch(out)
			if found == nil {
				must(fmt.Errorf("no rate in:\n%s", out))
			}
			rate, err := strconv.ParseFloat(string(found[1]), 64)
			must(err)
			return time.Duration(float64(time.Second) / rate)
		}
	}
	b.timesLess("`tetris-game@2`, time a piece beside a cell-by-cell player", pair(min(b.rounds, 3), pieces("bitboard"), pieces("cells")), 35)
}
