package task

import (
	"os"

	"example/supervisor"
)

// Variable reads a Variable, from the worker's environment or else from Airflow. A missing one is an error.
// If its key sounds like a secret's, its value is masked in the log.
func (c *Context) Variable(key string) (string, error) {
	if value, ok := os.LookupEnv(c.secretVariable("AIRFLOW_VAR_", key)); ok {
		return value, c.conn.Request("MaskSecret", fields{"value": value, "name": key}, nil)
	}
	var result struct {
		Value string `msgpack:"value"`
	}
	err := c.conn.Request("GetVariable", fields{"key": key}, &result)
	return result.Value, err
}

// LookUpVariable reads a Variable, or gives nil for a missing one.
func (c *Context) LookUpVariable(key string) (*string, error) {
	value, err := c.Variable(key)
	if err != nil {
		return nil, unless(err, "VARIABLE_NOT_FOUND")
	}
	return &value, nil
}

// unless lets one kind of refusal pass. Any other must reach the handler.
func unless(err error, code string) error {
	if supervisor.HasCode(err, code) {
		return nil
	}
	return err
}

// SetVariable creates or replaces a Variable.
func (c *Context) SetVariable(key, value string) error {
	return c.conn.Request("PutVariable", fields{"key": key, "value": value, "description": nil}, nil)
}

// DeleteVariable deletes a Variable, if there is one.
func (c *Context) DeleteVariable(key string) error {
	return c.conn.Request("DeleteVariable", fields{"key": key}, nil)
}
