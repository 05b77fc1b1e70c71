package judge

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

// TestMain lets the test binary stand in for a user's program: "act ROLE ARG...".
func TestMain(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == "act" {
		act(os.Args[2], os.Args[3:])
		syscall.Exit(0) // os.Exit would wait a second under the race detector
	}
	cache, err := os.MkdirTemp("", "pzl-test-cache-")
	must(err)
	defer os.RemoveAll(cache)
	must(os.Setenv("PZL_CACHE", cache))
	must(os.Setenv("PZL_TOKEN", "secret"))
	m.Run()
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func number(text string) int {
	n, err := strconv.Atoi(text)
	must(err)
	return n
}

var held []byte

func fill(megabytes int) {
	held = make([]byte, megabytes<<20)
	for i := 0; i < len(held); i += 4096 {
		held[i] = 1
	}
}

func spin() {
	for {
		held = append(held[:0], 1)
	}
}

func depth(n int) int {
	if n == 0 {
		return 0
	}
	return depth(n-1) + 1
}

func act(role string, args []string) {
	switch role {
	case "print": // TEXT [EXIT]
		text, err := strconv.Unquote(`"` + args[0] + `"`)
		must(err)
		fmt.Print(text)
		if len(args) > 1 {
			syscall.Exit(number(args[1]))
		}
	case "cat":
		_, err := io.Copy(os.Stdout, os.Stdin)
		must(err)
	case "loop":
		spin()
	case "sleep":
		time.Sleep(6 * time.Second)
	case "fill":
		fill(number(args[0]))
		time.Sleep(time.Duration(len(args)-1) * 6 * time.Second)
		fmt.Println(3)
	case "reserve":
		held = make([]byte, 2<<30)
		fmt.Println(3)
	case "flood":
		for chunk := bytes.Repeat([]byte("y\n"), 1<<15); ; {
			_, _ = os.Stdout.Write(chunk)
		}
	case "flood-and-loop":
		_, _ = os.Stdout.Write(make([]byte, 2<<20))
		spin()
	case "flood-stderr":
		_, _ = os.Stderr.Write(append(make([]byte, 20<<20), "the end"...))
		fmt.Println(3)
	case "recurse":
		fmt.Println(depth(1_000_000) - 999_997)
	case "twice": // runs the rest of the arguments as two children
		self, _ := os.Executable()
		other := exec.Command(self, append([]string{"act"}, args...)...)
		must(other.Start())
		must(exec.Command(self, other.Args[1:]...).Run())
		must(other.Wait())
	case "queen":
		actQueen(args[0], args[1], args[2:])
	default:
		panic("no such role: " + role)
	}
}

// actQueen solves queen cases with a flaw that strikes on the given case numbers, or on "%N" for each Nth.
func actQueen(log, flaw string, when []string) {
	f, err := os.OpenFile(log, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	must(err)
	_, err = f.WriteString(".")
	must(err)
	in, out := bufio.NewReader(os.Stdin), bufio.NewWriter(os.Stdout)
	defer func() { must(out.Flush()) }()
	for read := 1; ; read++ {
		var a, b, c, d int
		if _, err := fmt.Fscan(in, &a, &b, &c, &d); err != nil || a == 0 {
			return
		}
		no, struck := (a-1)<<9|(b-1)<<6|(c-1)<<3|(d-1), false
		for _, w := range when {
			every, periodic := strings.CutPrefix(w, "%")
			struck = struck || periodic && no%number(every) == 0 || !periodic && no+1 == number(w)
		}
		answer := strconv.Itoa(queenMoves(a, b, c, d)) + "\n"
		switch {
		case flaw == "overflow" && read > 10:
			syscall.Exit(7)
		case flaw == "decay" && read > 10:
			answer = "9\n"
		case flaw == "once" && read > 1:
			return
		case flaw == "slow":
			time.Sleep(100 * time.Millisecond)
		case !struck:
		case flaw == "crash", flaw == "overflow", flaw == "decay":
			syscall.Exit(10)
		case flaw == "loop":
			spin()
		case flaw == "stale" && read > 1, flaw == "wrong":
			answer = "9\n"
		case flaw == "silent":
			answer = ""
		case flaw == "chatty":
			answer += answer
		case flaw == "space":
			answer = answer[:1] + " \n"
		case flaw == "joined":
			answer = answer[:1] + " "
		}
		_, _ = out.WriteString(answer)
	}
}

func queenMoves(a, b, c, d int) int {
	switch {
	case a == c && b == d:
		return 0
	case a == c || b == d || a-c == b-d || a-c == d-b:
		return 1
	}
	return 2
}
