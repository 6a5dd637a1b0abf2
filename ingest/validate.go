package ingest

import (
	"errors"
	"reflect"

	"github.com/go-playground/validator/v10"

	"github.com/clienterrors/clienterrors/internal/problem"
)

const requiredTag = "notblank"

var rules = newRules()

func newRules() *validator.Validate {
	v := validator.New()
	v.RegisterTagNameFunc(func(field reflect.StructField) string { return field.Tag.Get("json") })
	// validator's own "required" accepts blanks.
	err := v.RegisterValidation(requiredTag, func(field validator.FieldLevel) bool { return !IsBlank(field.Field().String()) })
	if err != nil {
		panic(err)
	}
	return v
}

// validate refuses a report that lacks a required field, and clears each
// optional field that is bad.
func validate(r *Report) error {
	err := rules.Struct(r)
	faults, ok := errors.AsType[validator.ValidationErrors](err)
	if !ok {
		return err
	}
	for _, fault := range faults {
		if fault.Tag() == requiredTag {
			return problem.New(problem.Validation, fault.Field()+" is missing, blank or not a string.",
				`Send at least {"scope":"window.error","message":"what went wrong"}.`)
		}
		reflect.ValueOf(r).Elem().FieldByName(fault.StructField()).SetZero()
	}
	return nil
}
