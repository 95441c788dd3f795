package task

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strconv"
	"strings"
)

// Connection says how to reach another system. A field that is not set is nil.
type Connection struct {
	ID       string  `msgpack:"conn_id"`
	Type     string  `msgpack:"conn_type"`
	Host     *string `msgpack:"host"`
	Schema   *string `msgpack:"schema"`
	Login    *string `msgpack:"login"`
	Password *string `msgpack:"password"`
	Port     *int    `msgpack:"port"`
	// Extra is JSON.
	Extra *string `msgpack:"extra"`
}

// Connection reads a Connection, from the worker's environment or else from Airflow. A missing one is an
// error. Its password and its extra are masked in the log.
func (c *Context) Connection(id string) (found Connection, err error) {
	variable := c.secretVariable("AIRFLOW_CONN_", id)
	text := strings.TrimSpace(os.Getenv(variable))
	switch {
	case text == "":
		err = c.conn.Request("GetConnection", fields{"conn_id": id}, &found)
		return found, err
	case strings.HasPrefix(text, "{"):
		found, err = connectionFromJSON(text)
	default:
		found, err = connectionFromURI(text)
	}
	if err != nil { // Its text may quote the password.
		return Connection{}, fmt.Errorf("%s holds neither the JSON of a Connection nor a URI", variable)
	}
	found.ID = id
	found.Type = strings.ReplaceAll(found.Type, "-", "_")
	if found.Type == "postgresql" {
		found.Type = "postgres"
	}
	return found, errors.Join(c.mask(found.Password), c.mask(found.Extra))
}

// mask is for a secret that has not come through the supervisor, which masks those by itself.
func (c *Context) mask(secret *string) error {
	if secret == nil {
		return nil
	}
	return c.conn.Request("MaskSecret", fields{"value": *secret}, nil)
}

// connectionFromJSON takes the port as a number or as text, and the extra as a mapping or as text.
func connectionFromJSON(text string) (Connection, error) {
	var given struct {
		Type                          string `json:"conn_type"`
		Host, Schema, Login, Password *string
		Port                          any
		Extra                         *jsontext.Value
	}
	err := json.Unmarshal([]byte(text), &given, json.MatchCaseInsensitiveNames(true))
	if err != nil {
		return Connection{}, err
	}
	found := Connection{Type: given.Type, Host: given.Host, Schema: given.Schema, Login: given.Login, Password: given.Password}
	if given.Extra != nil && json.Unmarshal(*given.Extra, &found.Extra) != nil {
		found.Extra = new(given.Extra.String())
	}
	if given.Port != nil {
		found.Port, err = parsePort(fmt.Sprint(given.Port))
	}
	return found, err
}

// connectionFromURI reads type://login:password@host:port/schema?extra.
func connectionFromURI(text string) (Connection, error) {
	uri, err := url.Parse(text)
	if err != nil || uri.Scheme == "" {
		return Connection{}, errors.New("not a URI")
	}
	found := Connection{Type: uri.Scheme, Host: new(uri.Hostname()), Schema: new(strings.TrimPrefix(uri.Path, "/"))}
	if uri.User != nil {
		found.Login = new(uri.User.Username())
	}
	if password, ok := uri.User.Password(); ok {
		found.Password = &password
	}
	if found.Port, err = parsePort(uri.Port()); err != nil || uri.RawQuery == "" {
		return found, err
	}
	found.Extra, err = extraFromQuery(uri.Query())
	return found, err
}

func extraFromQuery(query url.Values) (*string, error) {
	if query.Has("__extra__") {
		return new(query.Get("__extra__")), nil
	}
	extra := map[string]string{}
	for key, values := range query {
		extra[key] = values[len(values)-1]
	}
	text, err := json.Marshal(extra, json.Deterministic(true), jsontext.SpaceAfterColon(true), jsontext.SpaceAfterComma(true))
	return new(string(text)), err
}

func parsePort(text string) (*int, error) {
	if text == "" {
		return nil, nil
	}
	port, err := strconv.Atoi(text)
	return &port, err
}
