package supervisor

import (
	"errors"
	"fmt"
	"time"
)

// SchemaVersion is the edition of the messages that this SDK speaks. Airflow translates to and from it.
const SchemaVersion = "2026-12-01"

// Fields are those of a message, or of any mapping in it.
type Fields = map[string]any

// Error is Airflow's refusal of a request: an ErrorResponse.
type Error struct {
	Code   string `msgpack:"error"`
	Detail Fields `msgpack:"detail"`
}

func (e *Error) Error() string {
	return fmt.Sprintf("Airflow answers %s: %v", e.Code, e.Detail)
}

// HasCode says whether err is a refusal with this code, such as VARIABLE_NOT_FOUND.
func HasCode(err error, code string) bool {
	refusal, ok := errors.AsType[*Error](err)
	return ok && refusal.Code == code
}

// ParseRequest is the first message when Airflow wants the bundle's Dags: a DagFileParseRequest.
type ParseRequest struct {
	File       string `msgpack:"file"`
	BundlePath string `msgpack:"bundle_path"`
}

// StartupDetails is the first message when Airflow wants a task run.
type StartupDetails struct {
	TaskInstance TaskInstance `msgpack:"ti"`
	Context      struct {
		DagRun      DagRun    `msgpack:"dag_run"`
		ShouldRetry bool      `msgpack:"should_retry"`
		Bindings    []Binding `msgpack:"arg_bindings"`
		Loop        *Loop     `msgpack:"loop"`
		HasTeams    bool      `msgpack:"multi_team"`
		// These are set when a deferred or waiting task is resumed.
		NextMethod string `msgpack:"next_method"`
		NextKwargs any    `msgpack:"next_kwargs"`
	} `msgpack:"ti_context"`
}

// TaskInstance is one task in one run of a Dag.
type TaskInstance struct {
	ID        string `msgpack:"id"`
	DagID     string `msgpack:"dag_id"`
	TaskID    string `msgpack:"task_id"`
	RunID     string `msgpack:"run_id"`
	TryNumber int    `msgpack:"try_number"`
	// MapIndex is -1 unless the task is mapped.
	MapIndex int    `msgpack:"map_index"`
	Queue    string `msgpack:"queue"`
}

// DagRun is the run that a task belongs to. A run that was started by hand may lack the first three dates.
type DagRun struct {
	LogicalDate       *time.Time `msgpack:"logical_date"`
	DataIntervalStart *time.Time `msgpack:"data_interval_start"`
	DataIntervalEnd   *time.Time `msgpack:"data_interval_end"`
	RunAfter          time.Time  `msgpack:"run_after"`
	RunType           string     `msgpack:"run_type"`
	Conf              Fields     `msgpack:"conf"`
	// Team is empty unless the deployment has teams, and one of them owns the Dag.
	Team string `msgpack:"team_name"`
}

// Binding says where an argument comes from: it is a "literal" Value, or the "xcom" that TaskID has returned.
type Binding struct {
	Name   string `msgpack:"name"`
	Kind   string `msgpack:"kind"`
	Value  any    `msgpack:"value"`
	TaskID string `msgpack:"task_id"`
}

// Loop says which iteration a task of a loop is in. The first has the Index 1.
type Loop struct {
	Index          int    `msgpack:"index"`
	MaxIterations  int    `msgpack:"max_iterations"`
	TerminalTaskID string `msgpack:"terminal_task_id"`
}
