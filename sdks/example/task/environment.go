package task

import (
	"errors"
	"os"
	"strconv"
	"strings"
	"time"
)

// isOn reads a setting that Airflow hands to a runtime as True or False.
func isOn(variable string) bool {
	return strings.EqualFold(os.Getenv(variable), "true")
}

// secretVariable names the environment variable that may hold a Variable or a Connection: the team's own if
// that is set, or else the one for all teams. It is empty for a key that could reach into another team's.
func (c *Context) secretVariable(prefix, key string) string {
	const separator = "___"
	if c.hasTeams && strings.Contains(key, separator) {
		return ""
	}
	ofTeam := prefix + strings.ToUpper("_"+c.Run.Team+separator+key)
	if c.Run.Team != "" && os.Getenv(ofTeam) != "" {
		return ofTeam
	}
	return prefix + strings.ToUpper(key)
}

// exportContext tells the programs that a handler starts which task they are part of, as Python does.
func (c *Context) exportContext(owner string) error {
	variables := map[string]string{
		"DAG_ID": c.DagID, "TASK_ID": c.TaskID, "DAG_RUN_ID": c.RunID, "TRY_NUMBER": strconv.Itoa(c.TryNumber),
		"DAG_OWNER": owner, "TEAM_NAME": c.Run.Team,
	}
	if date := c.Run.LogicalDate; date != nil {
		variables["LOGICAL_DATE"] = isoFormat(date.UTC())
	}
	var err error
	for name, value := range variables {
		if value != "" {
			err = errors.Join(err, os.Setenv("AIRFLOW_CTX_"+name, value))
		}
	}
	return err
}

// isoFormat spells a moment as Python does: with six decimals, or none.
func isoFormat(moment time.Time) string {
	return strings.Replace(moment.Format("2006-01-02T15:04:05.000000-07:00"), ".000000", "", 1)
}
