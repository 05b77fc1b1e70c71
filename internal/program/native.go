package program

import (
	"bytes"
	"debug/elf"
	"os/exec"
	"path"
	"runtime"
	"slices"
	"strings"

	"pzl/store/model"
)

// systemOf names the operating system that an executable is for; it is empty for other files.
func systemOf(data []byte) string {
	starts := func(magic string) bool { return bytes.HasPrefix(data, []byte(magic)) }
	switch {
	case starts("\x7fELF"):
		return "linux"
	case starts("\xcf\xfa\xed\xfe"), starts("\xca\xfe\xba\xbe\x00\x00\x00\x02"):
		return "darwin"
	case starts("MZ") && bytes.Contains(data[:min(len(data), 1024)], []byte("PE\x00\x00")):
		return "windows"
	}
	return ""
}

func isNative(data []byte) bool { return systemOf(data) != "" }

var architectures = map[elf.Machine]string{
	elf.EM_X86_64: "amd64", elf.EM_386: "386", elf.EM_AARCH64: "arm64", elf.EM_ARM: "arm",
	elf.EM_RISCV: "riscv64", elf.EM_S390: "s390x", elf.EM_PPC64: "ppc64le", elf.EM_LOONGARCH: "loong64",
}

// checkNative refuses an executable that was built for another kind of machine.
func checkNative(f model.ProgramFile) error {
	system, architecture := systemOf(f.Data), runtime.GOARCH
	if system == "linux" {
		header, err := elf.NewFile(bytes.NewReader(f.Data))
		if err != nil {
			return model.Inputf("%s is a damaged executable: %w", f.Name, err)
		}
		if name, known := architectures[header.Machine]; known && (name != "386" || runtime.GOARCH != "amd64") {
			architecture = name
		}
	}
	if system != runtime.GOOS {
		return Unavailablef("%s is an executable for %s and this machine runs %s; use its source instead", f.Name, system, runtime.GOOS)
	}
	if architecture != runtime.GOARCH {
		return Unavailablef("%s is an executable for %s and this machine is %s; use its source instead", f.Name, architecture, runtime.GOARCH)
	}
	return nil
}

func isShell(word string) bool { return strings.HasSuffix(word, "sh") }

// interpreterOf returns the words that go before an executable or script to start it: none if it starts by itself.
func interpreterOf(f model.ProgramFile) ([]string, error) {
	if isNative(f.Data) {
		return nil, checkNative(f)
	}
	line, _, _ := bytes.Cut(f.Data, []byte("\n"))
	named, found := strings.CutPrefix(string(line), "#!")
	words := strings.Fields(named)
	if !found || len(words) == 0 {
		words = []string{"sh"}
		if path.Ext(f.Name) == ".bash" {
			words[0] = "bash"
		}
	}
	if strings.Contains(named, "\r") && slices.ContainsFunc(words[:min(len(words), 2)], isShell) {
		return nil, model.Inputf("%s has Windows line endings, which a shell cannot read; save it with LF endings", f.Name)
	}
	if path.Base(words[0]) == "env" && len(words) > 1 && !strings.ContainsAny(words[1], "-=") {
		words = words[1:]
	}
	for _, name := range []string{words[0], path.Base(words[0])} {
		if tool, err := exec.LookPath(name); err == nil {
			return append([]string{tool}, words[1:]...), nil
		}
	}
	return nil, Unavailablef("%s needs %s, which is not installed or not on PATH", f.Name, words[0])
}
