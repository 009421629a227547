// What an analysis declares. Its command and flags, its place and controls in the window, and its part of a project
// all follow from this. CONTRIBUTING.md walks through adding one.
#pragma once

#include "engine/study/Annotations.h"
#include "engine/study/Layout.h"
#include "engine/study/Memo.h"
#include "engine/study/Pictures.h"

#include <initializer_list>
#include <limits>

namespace refrain {

/// Each names the alternative of SettingValue that holds it.
enum class ParameterType {
    Switch,      ///< bool
    Count,       ///< std::int64_t, from `min` to `max`
    Real,        ///< double
    Correlation, ///< double
    Text,        ///< std::string
    Choice,      ///< std::string, one of `choices`
    Choices,     ///< std::vector<std::string>, some of `choices`
    Columns,     ///< std::vector<std::size_t>, positions in the table
    Window,      ///< std::int64_t, in rows
    Windows,     ///< RowRange, from the shortest window up to but not including its end
    Rows,        ///< RowRange
    RowsList,    ///< std::vector<RowRange>
    Series,      ///< SeriesDef; an analysis has at most one
    SeriesList,  ///< std::vector<SeriesDef>
};

enum class ParameterScope {
    Own,     ///< Set for this analysis alone.
    Series,  ///< Follows the series' setting of the same name.
    Scripts, ///< Too fine for a control: only commands and programs set it.
};

struct ParameterChoice {
    std::string_view name;
    std::string_view caption = {};
};

struct Parameter {
    std::string_view name;
    ParameterType type = ParameterType::Count;
    std::string_view caption = {}; ///< A few words, beside a control.
    std::string_view help = {};    ///< Says what being unset means, when there is no default.
    std::optional<SettingValue> defaultValue = std::nullopt;
    std::int64_t min = 1;
    std::int64_t max = std::numeric_limits<int>::max();
    std::vector<ParameterChoice> choices = {};
    ParameterScope scope = ParameterScope::Own;
    std::vector<std::string_view> excludes = {}; ///< Earlier parameters that cannot be given with it.
    std::string_view needs = {};                 ///< An earlier parameter without which it has no meaning.
    std::string_view forChoice = {};             ///< It matters only while another parameter has this choice.
    std::string_view spelling = {};              ///< What commands call it, when that is not `name`.
    std::string_view marks = {}; ///< Of a Switch that nobody types: it is on when this parameter is given.
    bool mayStayUnset = false;   ///< Of a Window. Any other is given the suggested one.
    bool isOperand = false;      ///< Of a SeriesList: a command takes it as its further files, with no flag.

    [[nodiscard]] std::string_view typedName() const { return spelling.empty() ? name : spelling; }
};

/// What an analysis reads. A result about the notes or the events follows them, and is never kept.
enum class Subject { Series, Notes, Events };

/// What an analysis is given. It reads no file, and gets its profiles from profileOf().
struct Inputs {
    Series series;
    Settings settings = {};
    std::optional<Series> other = std::nullopt; ///< That of the Series parameter.
    std::vector<ListedNote> notes = {};         ///< Filled in for an analysis of the notes or the events.
    std::shared_ptr<const Result> earlier = {}; ///< Its last result on this series, to take a model from. May be null.
    bool wantsMatches = true;                   ///< False spares a search for matches that no export has room for.
    std::function<void(const Result&)> onPartial = {}; ///< Given the result as it grows, by those that take long.
    std::vector<Series> others = {};                   ///< Those of Recipe::others().
    std::vector<ListedEvent> events = {};              ///< Like the notes.
    std::string_view leftOut = {};                     ///< One of Analysis::parts, or "profile", that nobody will read.
    std::shared_ptr<Memos> memos = {};                 ///< Null remembers no steps.

    /// That of all runs of `analysis` on these series whose settings differ only in `varying`. A step that depends on
    /// one of those must have its value in its name.
    [[nodiscard]] Memo memo(std::string_view analysis, std::initializer_list<std::string_view> varying) const;

    [[nodiscard]] std::int64_t window() const { return settings.get<std::int64_t>(setting::window); }
    [[nodiscard]] FindingOptions picking() const { return pickingIn(settings); }
};

struct Analysis {
    std::string_view id; ///< Also the name of its command.
    std::string_view title;
    std::string_view purpose; ///< One line, in the imperative.
    std::vector<Parameter> parameters = {};
    Layout layout = entries();
    Pictures pictures = {};
    Subject subject = Subject::Series;
    bool trains = false; ///< It keeps its model until it is run without `Inputs::earlier`.
    /// It gives the main list of this kind, for which the profile's own pairs or discords stand in until it is done.
    std::optional<FindingKind> mainList = std::nullopt;
    /// Whether with these settings those pairs or discords are the list itself. Null for never.
    bool (*isPickedWith)(const Settings& settings) = nullptr;
    std::vector<std::string_view> parts = {}; ///< The analyses that it runs, and whose results it holds.

    /// Fills in a result that already holds its recipe and window.
    void (*run)(const Inputs& inputs, Result& result, const Task& task) = nullptr;

    [[nodiscard]] bool readsNotes() const { return subject != Subject::Series; }

    /// Null when it has none of that name, or of that type.
    [[nodiscard]] const Parameter* parameter(std::string_view name) const;
    [[nodiscard]] const Parameter* parameter(ParameterType type, ParameterScope scope) const;
};

/// The declared ones among `given`, and the default of each that is not given. Throws InputError for a value of
/// another type, out of range or not among the choices.
Settings completeSettings(std::span<const Parameter> parameters, const Settings& given);

/// What a user gave, and each switch that marks one of those.
Settings withMarks(std::span<const Parameter> parameters, Settings given);

/// Whether the parameter is a window that `given` lacks and must have.
bool lacksWindow(const Parameter& parameter, const Settings& given);

} // namespace refrain
