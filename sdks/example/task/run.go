package task

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"time"

	"example/supervisor"
)

// Runnable is a handler, with what is known of its task. Of a stub's options, Airflow tells a runtime nothing.
type Runnable struct {
	// Handler is nil if the bundle has no such task.
	Handler Handler
	// IsStub says that the task is declared in a Python Dag.
	IsStub bool
	// Timeout is 0 for none.
	Timeout        time.Duration
	DiscardsResult bool
	Owner          string
	Params         map[string]any
	// Repeated has the tasks of other loops. As an argument, such a task gives the list of its results.
	Repeated map[string]bool
}

// Run runs the task and tells Airflow how it has ended. Only a failure to tell is an error.
func (r Runnable) Run(conn *supervisor.Conn, details supervisor.StartupDetails) error {
	c := &Context{
		TaskInstance: details.TaskInstance, Run: details.Context.DagRun, Loop: details.Context.Loop,
		Log: supervisor.Logger("task"), conn: conn, hasTeams: details.Context.HasTeams,
	}
	c.Context, c.cancel = context.WithCancelCause(context.Background())
	defer c.cancel(nil)
	c.OnKill(func() { c.Log.Warn("Airflow asks the task to stop") })
	last := c.endingFor(r.attempt(c, details), details.Context.ShouldRetry)
	return conn.Request(last.kind, last.fields, nil)
}

// attempt is all that can fail a try, from reading the arguments to pushing the result.
func (r Runnable) attempt(c *Context, details supervisor.StartupDetails) (err error) {
	if r.Handler == nil {
		c.Log.Error("The bundle has no such task", "dag_id", c.DagID, "task_id", c.TaskID)
		return finalState("removed")
	}
	if err := c.exportContext(r.Owner); err != nil {
		return err
	}
	c.Params = fields{}
	maps.Copy(c.Params, r.Params)
	maps.Copy(c.Params, c.Run.Conf)
	if c.Resumed, err = resumption(details.Context.NextMethod, details.Context.NextKwargs); err != nil {
		return err
	}
	for _, binding := range details.Context.Bindings {
		value, err := r.resolve(c, binding)
		if err != nil {
			return fmt.Errorf("the argument %s: %w", binding.Name, err)
		}
		c.Arguments = append(c.Arguments, Argument{binding.Name, value})
	}
	result, err := r.call(c)
	if err != nil || r.DiscardsResult {
		return err
	}
	return c.pushResult(result, r.IsStub)
}

func (r Runnable) resolve(c *Context, binding supervisor.Binding) (any, error) {
	switch {
	case binding.Kind == "literal":
		return decode(binding.Value), nil
	case binding.Kind != "xcom":
		return nil, fmt.Errorf("this SDK knows no binding of the kind %q", binding.Kind)
	case r.Repeated[binding.TaskID]:
		return c.pullAll(binding.TaskID, ResultKey)
	}
	return c.PullXComOf(binding.TaskID, ResultKey, -1)
}

// call waits until the handler returns, something panics, or the time is up.
func (r Runnable) call(c *Context) (any, error) {
	if r.Timeout != 0 {
		timedOut := fmt.Errorf("the task has timed out after %v", r.Timeout)
		if r.Timeout < 0 {
			return nil, timedOut
		}
		// With this, the supervisor kills a process that is too stuck to end the task itself.
		if err := c.conn.Request("SetExecutionTimeout", fields{"timeout_seconds": r.Timeout.Seconds()}, nil); err != nil {
			return nil, err
		}
		defer time.AfterFunc(r.Timeout, func() { c.cancel(timedOut) }).Stop()
	}
	var result any
	var err error
	select {
	case <-c.Go(func() { result, err = r.Handler(c) }):
	case <-c.Done():
	}
	if c.Err() != nil {
		return nil, context.Cause(c)
	}
	return result, err
}

// resumption gives what woke the task, or nil on a fresh start.
func resumption(method string, kwargs any) (map[string]any, error) {
	if method == "" {
		return nil, nil
	}
	resumed := fields{}
	given, _ := decode(kwargs).(fields)
	maps.Copy(resumed, given)
	if method == "__fail__" { // The trigger has failed, or the wait has timed out.
		return nil, fmt.Errorf("the task cannot be resumed: %v", resumed)
	}
	return resumed, nil
}

// endingFor picks the last message.
func (c *Context) endingFor(err error, shouldRetry bool) *ending {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err == nil {
		return &ending{"SucceedTask", fields{
			"end_date": time.Now(), "loop_decision": c.loopDecision,
			"task_outlets": append([]fields{}, c.outlets...), "outlet_events": append([]fields{}, c.outletEvents...),
		}}
	}
	if asked, ok := errors.AsType[*ending](err); ok {
		return asked
	}
	// The error goes to the log, where Airflow masks secrets. In a retry_reason it would mask none.
	c.Log.Error("Task failed", "error", err)
	policy := &failure{}
	errors.As(err, &policy)
	if shouldRetry && !policy.isFinal {
		return &ending{"RetryTask", fields{"end_date": time.Now(), "retry_delay_seconds": policy.delaySeconds}}
	}
	last := finalState("failed")
	last.fields["loop_decision"] = c.loopDecision
	return last
}
