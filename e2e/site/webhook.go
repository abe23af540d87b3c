package site

import (
	"crypto/rand"
	"encoding/base64"
	"encoding/json"
	"net/http"
	"strconv"
	"time"
)

// Transition is one entry of a webhook.
type Transition struct {
	Object string `json:"object"` // "post" or "comment"
	ID     int64  `json:"id"`
	From   string `json:"from"`
	To     string `json:"to"`
}

// Deliver sends this instance a signed webhook, as the plugin would.
func (c *Sidecar) Deliver(transitions ...Transition) (Reply, error) {
	now := time.Now().UTC()
	body, err := json.Marshal(map[string]any{
		"type":      "status.changed",
		"timestamp": now.Format(time.RFC3339),
		"data":      map[string]any{"transitions": transitions},
	})
	if err != nil {
		return Reply{}, err
	}
	id, timestamp := "msg_"+rand.Text(), strconv.FormatInt(now.Unix(), 10)
	signature := sign(c.site.Secret, id+"."+timestamp+"."+string(body))
	return c.Client().
		With("webhook-id", id).
		With("webhook-timestamp", timestamp).
		With("webhook-signature", "v1,"+base64.StdEncoding.EncodeToString(signature)).
		Do(http.MethodPost, "/hooks/wordpress", body)
}
