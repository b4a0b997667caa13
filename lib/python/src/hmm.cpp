#include "clrecur/schema/hmm.hpp"

#include "bindings.hpp"
#include "call.hpp"
#include "tables.hpp"

namespace clrecur::python {
namespace {

// Sets the members for which the dict holds a contiguous array of float64.
struct NumbersFromDict {
  const nb::dict& given;

  void operator()(const char* name, std::vector<double>& member) const {
    if (!given.contains(name)) return;
    const auto array = nb::cast<nb::ndarray<const double, nb::c_contig, nb::device::cpu>>(given[name]);
    member.assign(array.data(), array.data() + array.size());
  }
};

hmm::Model read_hmm_model(const nb::dict& fields) {
  hmm::Model model;
  schema::model_fields(model, [&](std::vector<double>& member, const schema::Option& field) {
    NumbersFromDict{fields}(field.name.data(), member);
  });
  FromDict{fields}("covariance_type", model.covariance_type);
  FromDict{fields}("n_trials", model.n_trials);
  return model;
}

nb::dict describe_hmm_model(hmm::Model model) {
  ToDict put{from_record({{"covariance_type", model.covariance_type},
                          {"emission", model.emission()},
                          {"n_trials", model.n_trials}})};
  schema::model_fields(model, [&](std::vector<double>& member, const schema::Option& field) {
    if (!member.empty()) put(field.name.data(), to_array(std::move(member)));
  });
  return put.dict;
}

nb::tuple score_hmm(const Context& context, const Series& series, const nb::dict& fields,
                    const nb::dict& options, bool with_posteriors) {
  const hmm::Model model = read_hmm_model(fields);
  const hmm::Spec spec = read(schema::hmm_options, options, hmm::Spec{});
  hmm::Posteriors result = computed(nb::none(), [&] {
    return with_posteriors ? hmm::posteriors(context, model, series, spec)
                           : hmm::Posteriors{hmm::score(context, model, series, spec)};
  });
  return nb::make_tuple(result.log_likelihood, to_array(std::move(result.probabilities)),
                        attributes_of(schema::record_of(result.method)));
}

nb::tuple decode_hmm(const Context& context, const Series& series, const nb::dict& fields,
                     const nb::dict& options) {
  const hmm::Model model = read_hmm_model(fields);
  const hmm::Spec spec = read(schema::hmm_options, options, hmm::Spec{});
  hmm::Path path = computed(nb::none(), [&] { return hmm::decode(context, model, series, spec); });
  return nb::make_tuple(path.log_prob, to_array(std::move(path.states)),
                        attributes_of(schema::record_of(path.method)));
}

hmm::FitSpec read_hmm_training(const nb::dict& fields, const nb::dict& options) {
  hmm::FitSpec training{.start = read_hmm_model(fields), .score_result = false};
  const FromDict take{options};
  take("n_components", training.states);
  take("emission", training.emission);
  take("n_features", training.symbols);
  take("n_mix", training.components);
  take("order", training.order);
  take("random_state", training.seed);
  take("n_init", training.restarts);
  take("n_iter", training.iterations);
  take("tol", training.tolerance);
  take("params", training.params);
  take("min_covar", training.min_covar);
  take("covars_weight", training.priors.covars_weight);
  const NumbersFromDict take_numbers{options};
  take_numbers("startprob_prior", training.priors.startprob);
  take_numbers("transmat_prior", training.priors.transmat);
  take_numbers("emissionprob_prior", training.priors.emissionprob);
  take_numbers("means_prior", training.priors.means);
  take_numbers("means_weight", training.priors.means_weight);
  take_numbers("covars_prior", training.priors.covars);
  take_numbers("covars_steps", training.priors.covars_steps);
  take_numbers("weights_prior", training.priors.weights);
  take_numbers("lambdas_prior", training.priors.lambdas);
  take_numbers("lambdas_weight", training.priors.lambdas_weight);
  return training;
}

Message in_hmmlearn_names(const Message& message) {
  return message.renamed("states", "n_components")
      .renamed("restarts", "n_init")
      .renamed("tolerance", "tol")
      .renamed("iterations", "n_iter")
      .renamed("components", "n_mix")
      .renamed("symbols", "n_features");
}

nb::tuple fit_hmm(const Context& context, const Series& series, const nb::dict& fields,
                  const nb::dict& options, nb::handle on_iteration) {
  hmm::FitSpec training = read_hmm_training(fields, options);
  const hmm::Spec spec = read(schema::hmm_options, options, hmm::Spec{});
  if (!on_iteration.is_none()) {
    training.on_iteration = [&](double log_likelihood) {
      const nb::gil_scoped_acquire acquire;
      return nb::cast<bool>(on_iteration(log_likelihood));
    };
  }
  hmm::Fit fit = computed(nb::none(), [&] {
    try {
      return hmm::fit(context, series, training, spec);
    } catch (const OptionError& error) {
      throw OptionError(in_hmmlearn_names(error.message()));
    }
  });
  for (Caution& caution : fit.cautions) caution.message = in_hmmlearn_names(caution.message);
  return nb::make_tuple(describe_hmm_model(std::move(fit.model)), to_python(fit.history),
                        to_array(std::move(fit.floors)),
                        attributes_of(schema::Record{{"collapse_gain", fit.collapse_gain}} +
                                      schema::record_of(fit.method, fit.cautions, spell)));
}

void for_each_statistic(hmm::Statistics& statistics,
                        const std::function<void(const char*, std::vector<double>&)>& visit) {
  visit("starts", statistics.starts);
  visit("transitions", statistics.transitions);
  visit("visits", statistics.visits);
  visit("sums", statistics.sums);
  visit("products", statistics.products);
  visit("centres", statistics.centres);
}

nb::tuple expect_hmm(const Context& context, const Series& series, const nb::dict& fields,
                     const nb::dict& options) {
  const hmm::Model model = read_hmm_model(fields);
  const hmm::Spec spec = read(schema::hmm_options, options, hmm::Spec{});
  hmm::Statistics statistics =
      computed(nb::none(), [&] { return hmm::expect(context, model, series, spec); });
  ToDict put;
  for_each_statistic(statistics, [&](const char* name, std::vector<double>& values) {
    put(name, to_array(std::move(values)));
  });
  return nb::make_tuple(statistics.log_likelihood, put.dict,
                        attributes_of(schema::record_of(statistics.method)));
}

nb::dict maximise_hmm(const nb::dict& fields, const nb::dict& given, const nb::dict& options) {
  hmm::Statistics statistics;
  for_each_statistic(statistics, NumbersFromDict{given});
  std::vector<double> floors;
  NumbersFromDict{given}("floors", floors);
  const hmm::FitSpec training = read_hmm_training(fields, options);
  return describe_hmm_model(hmm::maximise(training.start, statistics, training, floors));
}

nb::object hmm_log_likelihoods(const Series& series, const nb::dict& fields) {
  const hmm::Model model = read_hmm_model(fields);
  return to_array(computed(nb::none(), [&] { return hmm::log_likelihoods(model, series); }));
}

nb::tuple sample_hmm(const Context& context, const nb::dict& fields, const nb::dict& options) {
  const hmm::Model model = read_hmm_model(fields);
  const hmm::Spec spec = read(schema::hmm_options, options, hmm::Spec{});
  std::size_t seed = 0;
  FromDict{options}("random_state", seed);
  hmm::Sample sample = computed(nb::none(), [&] { return hmm::sample(context, model, spec, seed); });
  return nb::make_tuple(to_array(std::move(sample.observations)), to_array(std::move(sample.states)));
}

nb::object hmm_to_json(const nb::dict& fields) { return to_python(hmm::to_json(read_hmm_model(fields))); }

nb::dict hmm_from_json(nb::handle given) {
  std::string text;
  assign(text, given, "text");
  return describe_hmm_model(hmm::from_json(text));
}

}  // namespace

void bind_hmm(nb::module_& module) {
  module.def("hmm_shape",
             [](const Series& series) { return nb::make_tuple(series.length(), series.channels()); });
  module.def("hmm_score", score_hmm);
  module.def("hmm_decode", decode_hmm);
  module.def("hmm_fit", fit_hmm, nb::arg(), nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
  module.def("hmm_expect", expect_hmm);
  module.def("hmm_maximise", maximise_hmm);
  module.def("hmm_log_likelihoods", hmm_log_likelihoods);
  module.def("hmm_check", [](const nb::dict& fields) { hmm::validate(read_hmm_model(fields)); });
  module.def("hmm_sample", sample_hmm);
  module.def("hmm_to_json", hmm_to_json);
  module.def("hmm_from_json", hmm_from_json, nb::arg().none());
}

}  // namespace clrecur::python
