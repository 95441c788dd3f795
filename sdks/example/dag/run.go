package dag

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"example/task"
)

// Runnable gives what the runtime needs to run a task of this Dag, if it has one of that id.
// Airflow's messages hold none of a task's options: they come from here.
func (d *Dag) Runnable(taskID string) (task.Runnable, bool) {
	for _, t := range d.tasks {
		if t.id == taskID {
			return task.Runnable{
				Handler:        func(ctx *task.Context) (any, error) { return t.operator.run(t, ctx) },
				Timeout:        t.timeout(),
				DiscardsResult: t.options["do_xcom_push"] == false,
				Owner:          t.owner(),
				Params:         t.paramDefaults(),
				Repeated:       t.repeatedElsewhere(),
			}, true
		}
	}
	return task.Runnable{}, false
}

func (t *Task) timeout() time.Duration {
	seconds, _ := merged(t.group.dag.settings.taskDefaults, t.options)["execution_timeout"].(Float)
	const limit = math.MaxInt64 / Float(time.Second) / 2 // Python's durations can be longer than Go's.
	return time.Duration(max(-limit, min(seconds, limit)) * Float(time.Second))
}

func (t *Task) owner() string {
	owner, _ := merged(t.group.dag.settings.taskDefaults, t.options)["owner"].(string)
	return owner
}

func (t *Task) paramDefaults() Object {
	defaults := Object{}
	for _, p := range t.params() {
		if value, ok := p.fields["default"]; ok {
			defaults[p.name()] = value
		}
	}
	return defaults
}

// repeatedElsewhere has the tasks of every loop that this task is not in.
func (t *Task) repeatedElsewhere() set {
	ids := set{}
	for _, other := range t.group.dag.tasks {
		if group := other.group.enclosingLoop(); group != nil && !group.holds(t) {
			ids[other.id] = true
		}
	}
	return ids
}

func chooseByTruth(choices []*Task, answer any) (*Task, error) {
	switch {
	case !is[bool](answer):
		return nil, fmt.Errorf("a condition must return true or false, not %#v", answer)
	case answer == true && len(choices) > 0:
		return choices[0], nil
	case answer == false && len(choices) > 1:
		return choices[1], nil
	}
	return nil, nil
}

func chooseByID(choices []*Task, answer any) (*Task, error) {
	for _, choice := range choices {
		if answer == choice.id {
			return choice, nil
		}
	}
	if answer != nil {
		return nil, fmt.Errorf("a switch must return the id of one of its choices, not %#v", answer)
	}
	return nil, nil
}

// follow skips the tasks directly after a decider, except the chosen one and those that come after that too.
func (t *Task) follow(ctx *task.Context, chosen *Task) (any, error) {
	spared := set{}
	if chosen != nil {
		chosen.addWithDescendants(spared)
	}
	var followed, skipped []string
	for _, id := range sortedKeys(t.downstream) {
		if spared[id] {
			followed = append(followed, id)
		} else {
			skipped = append(skipped, id)
		}
	}
	if err := ctx.Branch(followed, skipped); err != nil || len(skipped) > 0 || chosen == nil {
		return nil, err
	}
	return chosen.id, nil // As in Python, a decider has a result only when it skips nothing.
}

func (t *Task) addWithDescendants(ids set) {
	if !ids[t.id] {
		ids[t.id] = true
		for _, next := range t.downstream {
			next.addWithDescendants(ids)
		}
	}
}

// runGate tells Airflow whether the loop goes round again.
func runGate(ctx *task.Context, until *Until) error {
	if ctx.Loop == nil {
		return errors.New("Airflow did not start this gate as part of a loop")
	}
	isLast := ctx.Loop.Index >= ctx.Loop.MaxIterations
	if until == nil {
		ctx.DecideLoop(isLast)
		return nil
	}
	result, err := ctx.PullXComOf(ctx.Loop.TerminalTaskID, task.ResultKey, -1)
	if err != nil {
		return err
	}
	ctx.Arguments = []task.Argument{{Name: "arg0", Value: result}}
	answer, err := until.Handler(ctx)
	if err != nil {
		return err
	}
	stop, ok := answer.(bool)
	if !ok {
		return task.FailForGood(fmt.Errorf("%s must return true or false, not %#v", until.Name, answer))
	}
	ctx.DecideLoop(stop)
	if isLast && !stop {
		return task.FailForGood(fmt.Errorf("%s is still false after %d iterations", until.Name, ctx.Loop.Index))
	}
	return nil
}

func runTrigger(t *Task, ctx *task.Context) (any, error) {
	fields := t.operator.fields
	if strings.Contains(fmt.Sprint(fields), "{{") {
		return nil, task.FailForGood(errors.New("the trigger has a template, and this SDK renders none"))
	}
	trigger := task.Trigger{
		DagID:        fields["trigger_dag_id"].(string),
		SkipIfExists: fields["skip_when_already_exists"] == true,
		Wait:         fields["wait_for_completion"] == true,
	}
	trigger.RunID, _ = fields["trigger_run_id"].(string)
	trigger.Conf, _ = fields["conf"].(Object)
	if text, ok := fields["logical_date"].(string); ok {
		moment, err := t.parseLogicalDate(text)
		if err != nil {
			return nil, err
		}
		trigger.LogicalDate = &moment
	}
	return nil, ctx.TriggerDagRun(trigger)
}

// parseLogicalDate takes a date without an offset to be in the deployment's zone.
func (t *Task) parseLogicalDate(text string) (time.Time, error) {
	if text == "NOTSET" {
		return time.Now(), nil
	}
	zone, err := time.LoadLocation(t.group.dag.settings.timezone)
	if err != nil {
		return time.Time{}, err
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", time.DateOnly} {
		if moment, err := time.ParseInLocation(layout, strings.Replace(text, " ", "T", 1), zone); err == nil {
			return moment, nil
		}
	}
	return time.Time{}, fmt.Errorf("the logical_date %q is not like 2026-01-31T09:00:00+01:00", text)
}
