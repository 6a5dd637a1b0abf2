package signin

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/golang-jwt/jwt/v5"
	"golang.org/x/oauth2"
	"golang.org/x/sync/singleflight"

	"github.com/clienterrors/clienterrors/internal/problem"
)

const (
	// FlowLife is how long a person has to sign in at the provider.
	FlowLife        = 15 * time.Minute
	providerTimeout = 5 * time.Second
)

// The ways in which a sign-in at the provider fails.
var (
	ErrUnknownFlow = problem.New(problem.Unauthenticated, "That sign-in has expired, or was started in another browser.", "Try again.")
	errRefused     = problem.New(problem.Unauthenticated, "The provider did not sign you in.", "Try again. The service's log has the cause.")
	errUnreachable = problem.New(problem.Unavailable, "The provider cannot be asked right now.", "Try again. The service's log has the cause.")
)

// OIDC signs people in at an OpenID Connect provider, by the authorization code flow with PKCE.
type OIDC struct {
	Issuer, ClientID string
	// ClientSecret is empty for a public client.
	ClientSecret string
	Tickets      Tickets

	provider  atomic.Pointer[oidc.Provider]
	discovery singleflight.Group
}

// A Flow is a sign-in that is under way at the provider.
type Flow struct {
	// URL is the provider's page to which the browser goes.
	URL string
	// State comes back in the callback's query.
	State string
	// Ticket must be kept in that browser alone until the callback.
	Ticket string
}

// flowClaims has the flow's state as its id.
type flowClaims struct {
	jwt.RegisteredClaims
	Nonce    string `json:"nonce"`
	Verifier string `json:"verifier"`
	Callback string `json:"callback"`
	Next     string `json:"next"`
}

var providerClient = &http.Client{Timeout: providerTimeout}

// Check reads the provider's configuration, and returns what is wrong with it.
func (o *OIDC) Check() error {
	_, err := o.discover()
	return err
}

// discover reads the provider's configuration at first use, and again until that
// succeeds. A provider that is down therefore never keeps the service from starting.
func (o *OIDC) discover() (*oidc.Provider, error) {
	if provider := o.provider.Load(); provider != nil {
		return provider, nil
	}
	_, err, _ := o.discovery.Do("", func() (any, error) {
		ctx := oidc.ClientContext(context.Background(), providerClient)
		issuer := strings.TrimSuffix(o.Issuer, "/.well-known/openid-configuration")
		provider, err := oidc.NewProvider(ctx, issuer)
		// Some issuers end in a slash and some do not, which people rarely notice.
		if other, ok := errors.AsType[*oidc.IssuerMismatchError](err); ok && strings.TrimSuffix(other.Discovered, "/") == strings.TrimSuffix(issuer, "/") {
			provider, err = oidc.NewProvider(ctx, other.Discovered)
		}
		if err != nil {
			return nil, fmt.Errorf("reading the configuration of CLIENTERRORS_CONSOLE_OIDC_ISSUER: %.300s", err.Error())
		}
		o.provider.Store(provider)
		return nil, nil
	})
	return o.provider.Load(), err
}

func (o *OIDC) client(provider *oidc.Provider, callback string) *oauth2.Config {
	return &oauth2.Config{
		ClientID: o.ClientID, ClientSecret: o.ClientSecret, Endpoint: provider.Endpoint(), RedirectURL: callback,
		Scopes: []string{oidc.ScopeOpenID, "email", "profile"},
	}
}

// Begin starts a flow that returns to the URL callback, and then leads to the page
// next. With askAgain, the provider is told not to use the account that it has signed in.
func (o *OIDC) Begin(callback, next string, askAgain bool) (Flow, error) {
	provider, err := o.discover()
	if err != nil {
		return Flow{}, errUnreachable.Because(err)
	}
	flow := flowClaims{o.Tickets.newClaims(forFlow, FlowLife), rand.Text(), oauth2.GenerateVerifier(), callback, next}
	options := []oauth2.AuthCodeOption{oidc.Nonce(flow.Nonce), oauth2.S256ChallengeOption(flow.Verifier)}
	if askAgain {
		options = append(options, oauth2.SetAuthURLParam("prompt", promptForAnotherAccount(provider)))
	}
	return Flow{URL: o.client(provider, callback).AuthCodeURL(flow.ID, options...), State: flow.ID, Ticket: o.Tickets.sign(flow)}, nil
}

// googleHost is where Google signs people in.
const googleHost = "accounts.google.com"

// promptForAnotherAccount returns the value of prompt that lets a person choose another account.
// The standard requires only login, and a provider may refuse a value that it does not list.
// Google is the exception: it has select_account and no login, and lists neither.
func promptForAnotherAccount(provider *oidc.Provider) string {
	var configuration struct {
		Prompts []string `json:"prompt_values_supported"`
	}
	_ = provider.Claims(&configuration) // a malformed list counts as none
	isGoogle := strings.HasPrefix(provider.Endpoint().AuthURL, "https://"+googleHost+"/")
	if isGoogle || slices.Contains(configuration.Prompts, "select_account") {
		return "select_account"
	}
	return "login"
}

// Finish ends the flow with that ticket, given the callback's query. It returns
// the flow's next page also when the provider has refused.
func (o *OIDC) Finish(ctx context.Context, ticket string, query url.Values) (_ Account, next string, err error) {
	var flow flowClaims
	if o.Tickets.verify(ticket, forFlow, &flow) != nil || flow.ID != query.Get("state") {
		return Account{}, "", ErrUnknownFlow
	}
	if query.Has("error") {
		return Account{}, flow.Next, errRefused.Because(fmt.Errorf("the provider answered %.50q: %.200q", query.Get("error"), query.Get("error_description")))
	}
	account, err := o.redeem(oidc.ClientContext(ctx, providerClient), flow, query.Get("code"))
	if _, unreachable := errors.AsType[*url.Error](err); unreachable {
		return Account{}, flow.Next, errUnreachable.Because(err)
	} else if err != nil {
		return Account{}, flow.Next, errRefused.Because(err)
	}
	account.Name = cmp.Or(account.Name, account.userID())
	return account, flow.Next, nil
}

// redeem trades the provider's code for the account that it stands for.
func (o *OIDC) redeem(ctx context.Context, flow flowClaims, code string) (Account, error) {
	provider, err := o.discover()
	if err != nil {
		return Account{}, err
	}
	token, err := o.client(provider, flow.Callback).Exchange(ctx, code, oauth2.VerifierOption(flow.Verifier))
	if err != nil {
		return Account{}, fmt.Errorf("redeeming the code with CLIENTERRORS_CONSOLE_OIDC_CLIENT_ID and _SECRET: %w", err)
	}
	raw, _ := token.Extra("id_token").(string)
	idToken, err := provider.Verifier(&oidc.Config{ClientID: o.ClientID, Now: o.Tickets.now}).Verify(ctx, raw)
	if err != nil {
		return Account{}, fmt.Errorf("verifying the ID token: %w", err)
	}
	if idToken.Nonce != flow.Nonce || idToken.Subject == "" {
		return Account{}, errors.New("the ID token has no subject, or the nonce of another sign-in")
	}
	account, err := readAccount(idToken.Subject, idToken.Claims)
	if err != nil || account.Verified && account.Name != "" || provider.UserInfoEndpoint() == "" {
		return account, err
	}

	// Many providers keep the e-mail address and the name out of the ID token.
	info, err := provider.UserInfo(ctx, oauth2.StaticTokenSource(token))
	if err != nil && account.Verified {
		return account, nil // only the name is missing
	} else if err != nil {
		return Account{}, fmt.Errorf("asking the UserInfo endpoint: %w", err)
	}
	if info.Subject != idToken.Subject {
		return Account{}, errors.New("the UserInfo endpoint names another subject than the ID token")
	}
	more, err := readAccount(info.Subject, info.Claims)
	return account.completedBy(more), err
}

func readAccount(subject string, decode func(any) error) (Account, error) {
	var claims map[string]any
	if err := decode(&claims); err != nil {
		return Account{}, fmt.Errorf("reading the provider's claims: %w", err)
	}
	return accountIn(subject, claims), nil
}
