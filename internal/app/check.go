package app

import (
	"errors"
	"fmt"
	"net"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"github.com/go-playground/validator/v10"

	"github.com/clienterrors/clienterrors/ratelimit"
)

var pathPattern = regexp.MustCompile(`^(/[\w~-][\w.~-]*)+/?$`)

// settingRules are the validate tags that settings use beside validator's own.
var settingRules = map[string]func(string) bool{
	"address": func(text string) bool {
		_, port, _ := net.SplitHostPort(text)
		_, err := strconv.ParseUint(port, 10, 16)
		return err == nil
	},
	"path":    pathPattern.MatchString,
	"origin":  func(text string) bool { return isBlank(text) || parseOrigin(text) != "" },
	"network": func(text string) bool { return isBlank(text) || parseNetwork(text).IsValid() },
}

// check returns an error that names each wrong setting of command. It quotes no
// value, as some are credentials.
func check(command any) error {
	v := validator.New()
	// validator adds a list's index to the name, so the name ends in a line
	// break at which that can be cut off.
	v.RegisterTagNameFunc(func(field reflect.StructField) string {
		return fmt.Sprintf("%s is wrong: give %s\n", field.Tag.Get("env"), field.Tag.Get("want"))
	})
	for tag, valid := range settingRules {
		if err := v.RegisterValidation(tag, func(f validator.FieldLevel) bool { return valid(f.Field().String()) }); err != nil {
			return err
		}
	}
	err := v.Struct(command)
	faults, ok := errors.AsType[validator.ValidationErrors](err)
	if !ok {
		return err
	}
	var errs []error
	for _, fault := range faults {
		message, _, _ := strings.Cut(fault.Field(), "\n")
		errs = append(errs, errors.New(message))
	}
	return errors.Join(errs...)
}

// checkPeers checks the settings whose form only their own packages know.
func (s *Settings) checkPeers() error {
	_, err := s.sourceLinks()
	err = errors.Join(err, s.routeSettings().Check())
	if s.RedisURL != "" {
		err = errors.Join(err, ratelimit.CheckRedisURL(s.RedisURL))
	}
	return err
}
