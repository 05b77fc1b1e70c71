package launcher

import (
	"math"
	"os"
	"slices"
	"strconv"
)

// Descendants lists every process below root, parents first.
func Descendants(root int) []int { return descendants(root, math.MaxInt) }

// CountTasks counts the threads of all processes below root. It may stop once it has found enough.
func CountTasks(root, enough int) (count int) {
	for _, pid := range descendants(root, enough) {
		count += max(1, len(Threads(pid)))
		if count >= enough {
			break
		}
	}
	return count
}

func descendants(root, enough int) []int {
	childrenOf := listedChildren
	if _, err := os.Stat("/proc/thread-self/children"); err != nil {
		parents := childrenByParent()
		childrenOf = func(pid int) []int { return parents[pid] }
	}
	found := childrenOf(root)
	for i := 0; i < len(found) && len(found) < enough; i++ {
		for _, child := range childrenOf(found[i]) {
			if !slices.Contains(found, child) { // it may be adopted while we look
				found = append(found, child)
			}
		}
	}
	return found
}

// Threads lists a process's threads.
func Threads(pid int) []int { return numberedEntries("/proc/" + strconv.Itoa(pid) + "/task") }

func listedChildren(pid int) (children []int) {
	tasks := "/proc/" + strconv.Itoa(pid) + "/task/"
	for _, thread := range Threads(pid) {
		list, _ := os.ReadFile(tasks + strconv.Itoa(thread) + "/children") // a thread that has ended has none
		children = append(children, numbers(fields(list, ' '))...)
	}
	return children
}

// childrenByParent reads every process, for kernels that do not list children.
func childrenByParent() map[int][]int {
	children := map[int][]int{}
	for _, pid := range numberedEntries("/proc") {
		if parent := Stat(pid)(4); parent > 0 {
			children[int(parent)] = append(children[int(parent)], pid)
		}
	}
	return children
}

// Stat reads /proc/PID/stat. The function that it returns gives a field by its
// number in proc(5), from 4 on; all are 0 for a process that is gone.
func Stat(pid int) func(field int) int64 {
	line, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat")
	afterName := len(line)
	for afterName > 0 && line[afterName-1] != ')' { // the name may hold anything
		afterName--
	}
	words := fields(line[afterName:], ' ')
	return func(field int) int64 {
		if field-3 >= len(words) {
			return 0
		}
		value, _ := strconv.ParseInt(words[field-3], 10, 64)
		return value
	}
}

func numberedEntries(dir string) []int {
	f, err := os.Open(dir)
	if err != nil {
		return nil
	}
	defer f.Close()
	names, _ := f.Readdirnames(-1) // what was read before the process ended will do
	return numbers(names)
}

func numbers(words []string) (values []int) {
	for _, word := range words {
		if value, err := strconv.Atoi(word); err == nil {
			values = append(values, value)
		}
	}
	return values
}

func fields(text []byte, separator byte) (words []string) {
	for len(text) > 0 {
		end := slices.Index(text, separator)
		if end < 0 {
			return append(words, string(text))
		}
		if end > 0 {
			words = append(words, string(text[:end]))
		}
		text = text[end+1:]
	}
	return words
}
