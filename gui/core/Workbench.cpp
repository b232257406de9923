#include "gui/core/Workbench.h"

#include "engine/own/OwnOperation.h"
#include "engine/recipe/OperationTable.h"
#include "gui/core/Files.h"

namespace umatscope {

Workbench::Workbench(Recipe recipe, const Storage& storage) : m_recipe(std::move(recipe)), m_worker(storage) {
    if (const Path folder = storage.tuningFile.parent_path();
        Storage::inFolder(folder).programFolder == storage.programFolder)
        m_cacheFolder = folder;
    connect(&m_worker, &EngineWorker::activityChanged, this, &Workbench::activityChanged);
    connect(&m_worker, &EngineWorker::noticed, &m_messages, &Messages::notify);
    connect(&m_runs, &Runs::incomparable, &m_messages, &Messages::notify);
    connect(&m_loader, &DocumentLoader::loaded, this, &Workbench::adopt);
    connect(&m_loader, &DocumentLoader::failed, this, &Workbench::abandonLoad);
}

QString Workbench::activity() const {
    return m_loader.loading() ? "Opening " + qs(m_loader.loading()->title()) : m_worker.activity();
}

Value Workbench::shownValue(const Parameter& parameter) const {
    const Step* chooser = chain().chooser();
    const Values options = m_recipe.options();
    const Value& given = options[parameter.name];
    const bool followsRun = (chooser != nullptr && chooser->operation->chooses == parameter.name) ||
                            (parameter.isTunable && (!isSet(given) || report().launchSource == LaunchSource::OpenCv));
    if (followsRun && !report().steps.empty() && report().selector().step.values.has(parameter.name))
        return report().selector().step.values[parameter.name];
    if (const KernelRun* run = report().kernel(); followsRun && parameter.name == key::localSize && run != nullptr)
        return run->launch.local ? Value(*run->launch.local) : Value();
    return isSet(given) ? given : parameter.defaultFor(subject(), options);
}

void Workbench::edit(const std::function<void(Recipe&)>& change) {
    const Recipe before = m_recipe;
    change(m_recipe);
    if (m_recipe == before)
        return;
    followChain(before);
    if (m_recipe.reading() == before.reading())
        rerun();
    else if (m_loader.loading() || !m_document.empty())
        load(m_loader.loading().value_or(m_document));
    emit recipeChanged();
}

void Workbench::followChain(const Recipe& before) {
    const auto isSameRow = [](const Step& one, const Step& other) {
        return one.operation == other.operation && one.isOn == other.isOn;
    };
    if (m_shownAlone) {
        // A method that comes or goes moves the entries behind it.
        const Stage stage = before.chain.row.at(*m_shownAlone).operation->stage;
        if (!std::ranges::equal(chain().list(stage), before.chain.list(stage), isSameRow))
            m_shownAlone.reset();
        else
            m_shownAlone = *m_shownAlone + chain().firstOf(stage) - before.chain.firstOf(stage);
    }
    const bool needsColour = chain().selector().operation->needsColour();
    if (needsColour && !before.chain.selector().operation->needsColour()) {
        m_plainChannel = before.channel;
        m_recipe.channel = Channel::All;
    } else if (!needsColour && before.chain.selector().operation->needsColour() && m_recipe.channel == before.channel) {
        m_recipe.channel = m_plainChannel;
    }
}

FilePlan Workbench::filePlan() const {
    FilePlan plan = m_recipe.filePlan();
    plan.readsImage(m_document.path, "the open image");
    return plan;
}

Request Workbench::request() const {
    Request request = m_recipe.requestFor(m_document);
    if (m_shownAlone)
        request.shownStep = request.chain.placeOf(*m_shownAlone);
    return request;
}

void Workbench::setMeasuring(bool measures) {
    edit([&](Recipe& recipe) { recipe.setMeasuring(measures); });
}

void Workbench::showAlone(std::optional<std::size_t> place) {
    if (std::exchange(m_shownAlone, place) == place)
        return;
    rerun();
    emit recipeChanged();
}

void Workbench::set(std::string_view name, const Value& value) {
    edit([&](Recipe& recipe) {
        Values options = recipe.options();
        if (const Step* chooser = recipe.chain.chooser(); chooser != nullptr && chooser->operation->chooses == name)
            options.unset(chooser->operation->trigger);
        options.set(name, value);
        recipe.setOptions(options);
    });
}

void Workbench::setOwn(std::size_t step, const std::string& name, double value) {
    edit([&](Recipe& recipe) {
        Values& values = recipe.chain.row.at(recipe.chain.entryOf(step)).values;
        NamedNumbers numbers = values.find(key::set).value_or(NamedNumbers());
        numbers[name] = value;
        values.set(key::set, numbers);
    });
}

void Workbench::rerun() {
    if (!m_document.empty() && !awaitsRun())
        m_runs.start(request(), m_viewer.wanted());
}

void Workbench::pinResult() {
    if (lacksResult() || !isSettled()) {
        m_messages.refuse("There is no finished result to keep.");
        return;
    }
    const double ms = report().steps[report().focus].kernelMs();
    const auto pin = [this, ms, source = m_document.source.image](const Image& result) {
        // A copy, since the result is the engine's buffer.
        Image kept(result.shape());
        copyPixels(result, kept);
        if (source.isSame(m_document.source.image))
            edit([&](Recipe& recipe) {
                recipe.reference = {kept, Reference::From::Pinned, {}, ms > 0 ? std::optional(ms) : std::nullopt};
            });
    };
    m_runs.fetch(request(), "Keeping the result", pin,
                 [this](const Failure& failure) { m_messages.refuse(failure.message); });
}

void Workbench::showBuffer(const BufferView& view) {
    Document document = m_document;
    document.showBuffer(view);
    adopt(document);
}

void Workbench::open(const Path& path) {
    // The first document keeps the page that the command line asked for.
    if (!m_document.empty() || m_loader.loading()) {
        m_recipe.page = 1;
        m_recipe.noData = {};
    }
    std::error_code ignored;
    load({isBundled(path) ? path : std::filesystem::current_path(ignored) / path});
}

void Workbench::openPasted(const QByteArray& encoded) {
    m_recipe.page = 1;
    load({.file = std::make_shared<ImageSource>(openImage("the pasted image", encoded))});
}

void Workbench::reload() {
    if (!m_document.path.empty())
        load({m_document.path});
}

void Workbench::load(const Document& start) {
    m_loader.load(start, m_recipe.reading());
    emit activityChanged();
}

QStringList Workbench::carryOverTo(const Document& document) {
    if (document.source.capture != m_document.source.capture) {
        m_shownAlone.reset();
        m_recipe.chain = {};
        m_recipe.idle = {};
    }
    QStringList said = m_carryOver.adapt(m_recipe, m_document, document);
    if (std::exchange(m_recipe.reference, {}))
        said << "The reference is dropped, since it belongs to other pixels.";
    return said;
}

void Workbench::adopt(const Document& document) {
    const QStringList said = m_document.empty() ? QStringList() : carryOverTo(document);
    const bool turnsPage = document.file == m_document.file && document.channelName() == m_document.channelName() &&
                           document.shape().depth == m_document.shape().depth;
    m_document = document;
    if (!document.source.capture)
        m_carryOver.startWithinRobustRange(m_recipe, document.source);
    if (!turnsPage) {
        m_viewer.forgetContrast();
        m_zoom.forget();
    }
    m_recipe.band = document.band;
    m_zoom.setSource(document.source);
    if (document.source.capture && !m_recipe.options().has(key::entry))
        m_recipe.chain = selecting({{key::entry, ""}});
    m_recipe.channel = document.channel;
    m_readouts.setSource(document.source.image);
    m_objects.setPixelSize(document.decoded.metadata.pixelSize);
    m_viewer.setSource(document.source, turnsPage && !document.source.capture);
    rerun();
    emit documentChanged();
    emit recipeChanged();
    emit activityChanged();
    if (!said.isEmpty())
        m_messages.confirm(said.join(' '));
}

void Workbench::abandonLoad(const Failure& failure) {
    m_recipe.page = m_document.page;
    if (!m_document.empty()) {
        m_recipe.channel = m_document.channel;
        m_recipe.band = m_document.band;
        m_recipe.noData = m_document.noData;
    }
    emit recipeChanged();
    emit activityChanged();
    emit openFailed(failure);
}

} // namespace umatscope
