// Package task runs one task, and gives its handler the means to reach Airflow.
package task

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"runtime/debug"
	"sync"
	"syscall"

	"example/supervisor"
)

type fields = supervisor.Fields

// Handler is the code of a task. Its result, unless nil, is pushed as an XCom. An error fails the try,
// except for those of endings.go.
type Handler func(*Context) (any, error)

// Context is what a handler knows and can do. Several goroutines may use it at once.
type Context struct {
	// It is done when the task's time is up, or a goroutine that Go has started panics.
	context.Context
	supervisor.TaskInstance
	Run       supervisor.DagRun
	Arguments []Argument
	// Params has the defaults that a Dag of this SDK declares, under the run's conf.
	Params map[string]any
	// Loop is nil outside a loop.
	Loop *supervisor.Loop
	// Resumed is nil unless the task was deferred or has waited for a person. The outcome is under "event".
	Resumed map[string]any
	Log     *slog.Logger

	conn     *supervisor.Conn
	cancel   context.CancelCauseFunc
	hasTeams bool

	// The rest goes into the task's last message.
	mu                    sync.Mutex
	outlets, outletEvents []fields
	loopDecision          fields
}

// Argument is one argument of the task's call. They come in the order of its parameters.
type Argument struct {
	Name  string
	Value any
}

// Go starts a goroutine whose panic fails the task. The panic of any other goroutine ends the process
// before Airflow can be told. The channel is closed when the goroutine has ended.
func (c *Context) Go(work func()) <-chan struct{} {
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		defer func() {
			if problem := recover(); problem != nil {
				c.cancel(fmt.Errorf("panic: %v\n%s", problem, debug.Stack()))
			}
		}()
		work()
	}()
	return ended
}

// OnKill has cleanUp called when Airflow asks the task to stop. As in Python, the handler itself runs on,
// until Airflow kills the process a few seconds later.
func (c *Context) OnKill(cleanUp func()) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGTERM)
	c.Go(func() {
		<-signals
		cleanUp()
	})
}

// DecideLoop is for a loop's gate, which must say whether the loop stops.
func (c *Context) DecideLoop(stop bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.loopDecision = fields{"stop": stop}
}
