"""Run scikit-learn's own estimator checks."""

from unittest import SkipTest

from sklearn.utils.estimator_checks import estimator_checks_generator

OWN_WORDS = "The input is refused, but in our words and not in those that the check looks for."
EXPECTED_FAILURES = {
    "check_complex_data": OWN_WORDS,
    "check_estimators_empty_data_messages": OWN_WORDS,
    "check_fit2d_1sample": OWN_WORDS,
    "check_fit2d_predict1d": OWN_WORDS,
    "check_n_features_in_after_fitting": OWN_WORDS,
    "check_dtype_object": "Object arrays are refused, since they are mostly tables with text.",
    "check_transformer_data_not_an_array": "A list is a list of views, not of rows.",
}


def unexpected_failures(estimator, adapt=lambda model, check: model):
    """The errors, by the check's name. `adapt` may give a check another model."""
    failed = {}
    for model, check in estimator_checks_generator(estimator):
        name = check.func.__name__
        try:
            check(adapt(model, name))
        except SkipTest:
            continue
        except Exception as error:
            failed[name] = error
    return {name: error for name, error in failed.items() if name not in EXPECTED_FAILURES}
