package web

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pzl/internal/demo"
)

// firefoxPreferences keep a new profile on this machine: no name is looked up, and nothing wants to be.
const firefoxPreferences = `
user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
user_pref("network.trr.mode", 5);
user_pref("network.proxy.type", 0);
user_pref("network.captive-portal-service.enabled", false);
user_pref("network.connectivity-service.enabled", false);
user_pref("app.normandy.enabled", false);
user_pref("browser.region.network.url", "");
user_pref("browser.newtabpage.enabled", false);
user_pref("browser.startup.page", 0);
user_pref("datareporting.policy.dataSubmissionEnabled", false);
user_pref("datareporting.healthreport.uploadEnabled", false);
user_pref("dom.push.connection.enabled", false);
user_pref("extensions.update.enabled", false);
user_pref("media.gmp-manager.updateEnabled", false);
user_pref("dom.ipc.processPrelaunch.enabled", false);
`

// WebDriver's codes for keys that type nothing.
const (
	firefoxEnd   = "\ue010"
	firefoxLeft  = "\ue012"
	firefoxRight = "\ue014"
)

// patience is how long a browser may take over anything, on a machine that is busy with much else.
const patience = 2 * time.Minute

// firefox is driven through Marionette, which is built in and needs no library: each message is "LENGTH:JSON".
type firefox struct {
	t       *testing.T
	conn    net.Conn
	replies *bufio.Reader
}

// eventually reports whether a condition came true in time.
func eventually(condition func() bool) bool {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if condition() {
			return true
		}
	}
	return false
}

func startFirefox(t *testing.T) *firefox {
	path, profile, b := findProgram(t, "firefox-esr", "firefox"), t.TempDir(), &firefox{t: t}
	b.check(os.WriteFile(filepath.Join(profile, "user.js"), []byte(firefoxPreferences), 0o644))
	cmd := exec.Command(path, "--headless", "--marionette", "--no-remote", "--profile", profile)
	cmd.Env = append(os.Environ(), "HOME="+profile, "MOZ_CRASHREPORTER_DISABLE=1")
	b.check(cmd.Start())
	t.Cleanup(func() {
		// Asked to quit, it first ends the children that write to the profile.
		if b.conn == nil || b.send("Marionette:Quit", "{}", nil) != nil {
			_ = cmd.Process.Kill()
		}
		stuck := time.AfterFunc(patience, func() { _ = cmd.Process.Kill() })
		defer stuck.Stop()
		_ = cmd.Wait()
		if b.conn != nil {
			b.check(b.conn.Close())
		}
	})
	if !eventually(func() bool {
		if port, _ := os.ReadFile(filepath.Join(profile, "MarionetteActivePort")); len(port) > 0 {
			b.conn, _ = net.Dial("tcp", "127.0.0.1:"+strings.TrimSpace(string(port)))
		}
		return b.conn != nil
	}) {
		t.Fatal("Firefox never listened")
	}
	b.replies = bufio.NewReader(b.conn)
	_, err := b.receive() // its greeting
	b.check(err)
	b.check(b.send("WebDriver:NewSession", "{}", nil))
	return b
}

func (b *firefox) check(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b *firefox) receive() ([]byte, error) {
	if err := b.conn.SetDeadline(time.Now().Add(patience)); err != nil {
		return nil, err
	}
	var length int
	if _, err := fmt.Fscanf(b.replies, "%d:", &length); err != nil {
		return nil, err
	}
	message := make([]byte, length)
	_, err := io.ReadFull(b.replies, message)
	return message, err
}

// send gives a command its parameters as JSON, and keeps the value that comes back unless that is nil.
func (b *firefox) send(command, parameters string, value *json.RawMessage) error {
	message := fmt.Sprintf("[0,1,%q,%s]", command, parameters)
	if _, err := fmt.Fprintf(b.conn, "%d:%s", len(message), message); err != nil {
		return err
	}
	data, err := b.receive()
	if err != nil {
		return err
	}
	var reply [4]json.RawMessage // its type, its id, an error and a result
	if err := json.Unmarshal(data, &reply); err != nil {
		return err
	}
	if string(reply[2]) != "null" {
		return fmt.Errorf("%s: %s", command, reply[2])
	}
	if value == nil {
		return nil
	}
	return json.Unmarshal(reply[3], &struct{ Value *json.RawMessage }{value})
}

func quoteJSON(text string) string {
	quoted, _ := json.Marshal(text) //nolint:errchkjson // a string always encodes
	return string(quoted)
}

func (b *firefox) open(url string) {
	b.t.Helper()
	b.check(b.send("WebDriver:Navigate", `{"url":`+quoteJSON(url)+`}`, nil))
}

// until waits for a condition in the page, through any navigation.
func (b *firefox) until(condition string) {
	b.t.Helper()
	script := `{"args":[],"script":` + quoteJSON(`return document.readyState === "complete" && Boolean(`+condition+`)`) + `}`
	var err error
	if !eventually(func() bool {
		var met json.RawMessage
		err = b.send("WebDriver:ExecuteScript", script, &met)
		return string(met) == "true"
	}) {
		b.t.Fatalf("never true: %s (%v)", condition, err)
	}
}

func (b *firefox) reads(selector, text string) {
	b.t.Helper()
	b.until(fmt.Sprintf("document.querySelector(%q).textContent.includes(%q)", selector, text))
}

// element waits for one, and gives its id as JSON.
func (b *firefox) element(selector string) string {
	b.t.Helper()
	b.until(fmt.Sprintf("document.querySelector(%q)", selector))
	var value json.RawMessage
	b.check(b.send("WebDriver:FindElement", `{"using":"css selector","value":`+quoteJSON(selector)+`}`, &value))
	var found struct {
		ID string `json:"element-6066-11e4-a52e-4f735466cecf"`
	}
	b.check(json.Unmarshal(value, &found))
	return quoteJSON(found.ID)
}

func (b *firefox) click(selector string) {
	b.t.Helper()
	b.check(b.send("WebDriver:ElementClick", `{"id":`+b.element(selector)+`}`, nil))
}

// press gives an element the focus, and types.
func (b *firefox) press(selector, keys string) {
	b.t.Helper()
	b.check(b.send("WebDriver:ElementSendKeys", `{"id":`+b.element(selector)+`,"text":`+quoteJSON(keys)+`}`, nil))
}

// One Firefox does all of it, as starting one takes longer than the rest.
func TestFirefoxSteps(t *testing.T) {
	t.Parallel()
	b, f := startFirefox(t), newFixture(t)
	before, after := f.addPartingGames()
	b.open(f.url + "/runs/2/cases/1?against=1")
	playGames(b)
	b.open(f.reportFile(before, after))
	playReport(b)

	_, err := demo.Import(t.Context(), f.writer, func(string) {})
	f.check(err)
	b.open(f.url + caseURL("demo-crush", 1))
	b.reads(".caption", "Swap")
	b.until("window.samePage = true")
	b.click("[data-go=forward]")
	b.reads(".caption", "Wave 1")
	b.press("[data-go=forward]", firefoxRight)
	b.reads(".caption", "Wave 2")
	b.press("[data-go=forward]", firefoxLeft)
	b.reads(".caption", "Wave 1")
	b.press("[type=range]", firefoxEnd)
	b.reads(".caption", "No run is left")
	b.until("window.samePage")
}
