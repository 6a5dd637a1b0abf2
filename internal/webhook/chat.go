package webhook

import (
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/nicholas-fedor/shoutrrr/pkg/services/chat/telegram"
)

// telegramChats returns the chats of a shoutrrr URL. The library reads the URL and shapes the
// request, but does not send it: its client has no timeout, and takes a network error for success.
func telegramChats(address *url.URL) ([]receiver, error) {
	var service telegram.Service
	if service.Initialize(address, nil) != nil || len(trimmedItems(service.Config.Chats)) == 0 {
		return nil, errors.New("give telegram://BOT_TOKEN@telegram?chats=CHAT,CHAT, with no unknown option")
	}
	api := &url.URL{Scheme: "https", Host: "api.telegram.org", Path: "/bot" + service.Config.Token + "/sendMessage"}
	var receivers []receiver
	for _, chat := range trimmedItems(service.Config.Chats) {
		// With no parse mode, Telegram reads no markup in the text.
		request := telegram.SendMessagePayload{DisablePreview: true, DisableNotification: !service.Config.Notification}
		id, topic, hasTopic := strings.Cut(chat, ":")
		if request.ID = id; hasTopic {
			number, err := strconv.Atoi(topic)
			if err != nil {
				return nil, errors.New("a chat's topic must be a number, as in -1001234:56")
			}
			request.MessageThreadID = &number
		}
		receivers = append(receivers, &endpoint{
			url: api, identity: "telegram://" + address.User.Username() + " " + chat, advice: telegramAdvice,
			body: func(m message) any {
				request := request
				request.Text = m.lines()
				return request
			},
		})
	}
	return receivers, nil
}

var telegramAdvice = map[int]string{
	http.StatusBadRequest:   "check the chat's id",
	http.StatusUnauthorized: "check the bot's token",
	http.StatusForbidden:    "add the bot to the chat",
}

// teamsChannel returns the channel behind a Teams workflow. Its URL comes after "teams+", or is
// the host parameter of a shoutrrr URL. The release of shoutrrr that builds with Go 1.26 can
// only post to Office 365 connectors, which Microsoft has retired, so the card is made here.
func teamsChannel(address *url.URL) ([]receiver, error) {
	text, isDirect := strings.CutPrefix(address.String(), "teams+")
	if !isDirect {
		text = address.Query().Get("host")
	}
	workflow, err := url.Parse(text)
	if err != nil || !isHTTP(workflow) {
		return nil, errors.New("give the webhook URL of a Teams workflow after teams+, as in teams+https://…")
	}
	return []receiver{newEndpoint(workflow, teamsCard)}, nil
}

// teamsCard returns a message as an Adaptive Card. Teams reads no Markdown in a TextRun.
func teamsCard(m message) any {
	type object = map[string]any
	paragraph := func(text, weight, spacing string) object {
		return object{"type": "RichTextBlock", "spacing": spacing, "inlines": []object{{"type": "TextRun", "text": text, "weight": weight}}}
	}
	body, actions := []object{paragraph(m.Headline, "Bolder", "Default")}, []object{}
	for _, detail := range m.Details {
		body = append(body, paragraph(detail, "Default", "Small"))
	}
	for _, link := range m.links() {
		actions = append(actions, object{"type": "Action.OpenUrl", "title": link.title, "url": link.url})
	}
	return object{"type": "message", "attachments": []object{{
		"contentType": "application/vnd.microsoft.card.adaptive",
		"content":     object{"type": "AdaptiveCard", "version": "1.2", "body": body, "actions": actions},
	}}}
}
