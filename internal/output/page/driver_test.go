package page_test

import (
	"bytes"
	"context"
	"encoding/csv"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"hitucc/internal/testing/mpitest"
)

// patience is how long a busy machine may take to start the browser, or for one test.
const patience = 5 * time.Minute

// browser is one tab.
type browser struct {
	testing.TB
	ctx   context.Context
	phone bool // whether its visitor taps, rather than types
}

func findBrowser(t testing.TB) string {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("CI") == "true" {
		t.Fatal("no chromium on PATH")
	}
	t.Skip("needs chromium on PATH")
	return ""
}

// startBrowser fails the test if a page logs an error, such as a breach of its
// security policy, or asks for anything but a file.
func startBrowser(t testing.TB) context.Context {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(findBrowser(t)), chromedp.DisableGPU, chromedp.WSURLReadTimeout(patience),
		chromedp.Flag("kiosk", true), // so that no time goes into painting a toolbar
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, stopAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, stopTab := chromedp.NewContext(ctx)
	var watching sync.WaitGroup
	t.Cleanup(func() { stopTab(); stopAllocator(); watching.Wait() })

	messages, requests := chromedp.Console(ctx), chromedp.Events(ctx, network.RequestWillBeSent)
	watching.Go(func() {
		for message, err := range messages {
			if err == nil {
				t.Errorf("the console says: %s", message)
			}
		}
	})
	watching.Go(func() {
		for event, err := range requests {
			if err == nil && !strings.HasSuffix(event.Request.URL, "/report.html") {
				t.Errorf("the page asked for %s", event.Request.URL)
			}
		}
	})
	browser{TB: t, ctx: ctx}.do(chromedp.Navigate("about:blank"))
	return ctx
}

// open runs hitucc on a table, and shows the page that it wrote.
func (b browser) open(file string, records [][]string, args ...string) {
	b.Helper()
	var text bytes.Buffer
	dir := b.TempDir()
	table, page := filepath.Join(dir, file), filepath.Join(dir, "report.html")
	if err := csv.NewWriter(&text).WriteAll(records); err != nil {
		b.Fatal(err)
	}
	if err := os.WriteFile(table, text.Bytes(), 0o666); err != nil {
		b.Fatal(err)
	}
	if r := mpitest.Wait(b, exec.Command(mpitest.Default.Binary(b), append(args, table, "-o", page)...)); r.Status != 0 {
		b.Fatal(r)
	}
	b.do(chromedp.Navigate("file://" + page))
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.Fatal(err)
	}
}

func evaluate[T any](b browser, expression string) T {
	b.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](expression))
	if err != nil {
		b.Fatalf("%s: %v", expression, err)
	}
	return value
}

// settle runs a script, which may await, and waits until the page has heard of what that scrolled.
// It needs the page's scripts to be on.
func (b browser) settle(script string) {
	b.Helper()
	script = `(async () => { ` + script + `; await new Promise(requestAnimationFrame); await new Promise(requestAnimationFrame); return true })()`
	if _, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](script, chromedp.EvalAwaitPromise)); err != nil {
		b.Fatal(err)
	}
}

func (b browser) scripts(run bool) {
	b.Helper()
	if _, err := chromedp.Call(b.ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: !run}); err != nil {
		b.Fatal(err)
	}
}

// onPaper runs a test with the style of print, at the width of A4.
func (b browser) onPaper(test func()) {
	b.Helper()
	media := func(name string) {
		if _, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: name}); err != nil {
			b.Fatal(err)
		}
	}
	b.resize(717, 1000)
	media("print")
	defer media("")
	test()
}

// waitUntil takes an error for "not yet", as there is no page to ask between two of them.
func (b browser) waitUntil(condition string) {
	b.Helper()
	var met bool
	var err error
	if !mpitest.Eventually(func() bool {
		met, err = chromedp.Run(b.ctx, chromedp.Evaluate[bool](condition))
		return met || b.ctx.Err() != nil
	}) || !met {
		b.Fatalf("waited in vain for %s: %v", condition, err)
	}
}

func (b browser) resize(width, height int64, options ...chromedp.EmulateViewportOption) {
	b.Helper()
	b.do(chromedp.EmulateViewport(width, height, options...))
	b.waitUntil(fmt.Sprintf(`matchMedia("(width: %dpx) and (height: %dpx)").matches`, width, height))
}

// onPhoneAndDesktop runs a test on the page at 390 and at 1280 pixels. Both take touch.
func (b browser) onPhoneAndDesktop(test func(browser)) {
	b.Helper()
	for _, width := range []int64{390, 1280} {
		b.Log("at", width, "pixels")
		options := []chromedp.EmulateViewportOption{chromedp.EmulateTouch}
		if b.phone = width == 390; b.phone {
			options = append(options, chromedp.EmulateMobile)
		}
		b.resize(width, 800, options...)
		test(b)
		b.wantNoSidewaysScroll()
	}
}
