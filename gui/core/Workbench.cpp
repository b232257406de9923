#include "gui/core/Workbench.h"

#include "engine/recipe/OperationTable.h"
#include "gui/core/files/Files.h"

namespace umatscope {
namespace {

std::pair<Stage, std::size_t> placeIn(const Chain& chain, std::size_t entry) {
    const Stage stage = chain.row.at(entry).operation->stage;
    return {stage, entry - chain.firstOf(stage)};
}

bool haveSameWork(const Recipe& one, const Recipe& other) {
    return one.chain == other.chain && one.channel == other.channel && one.band == other.band &&
           one.within == other.within && one.noData == other.noData && one.pixelSize == other.pixelSize;
}

} // namespace

Workbench::Workbench(Recipe recipe, const Storage& storage)
    : m_recipe(std::move(recipe)), m_isEdited(!haveSameWork(m_recipe, {})), m_worker(storage) {
    if (const Path folder = storage.tuningFile.parent_path();
        Storage::inFolder(folder).programFolder == storage.programFolder)
        m_cacheFolder = folder;
    connect(&m_worker, &EngineWorker::activityChanged, this, &Workbench::activityChanged);
    connect(&m_worker, &EngineWorker::noticed, &m_messages, &Messages::notify);
    connect(&m_runs, &Runs::incomparable, &m_messages, &Messages::notify);
    m_runs.setRescue([this](const Failure& failure) { return dropWhatFails(failure); });
    connect(&m_runs, &Runs::finished, this, [this] {
        for (const QString& notice : std::exchange(m_droppedNotices, {}))
            m_messages.notify(notice);
    });
    connect(&m_loader, &DocumentLoader::pageRead, this, [this] {
        m_worker.post({[feed = m_loader.feed()](Engine& engine) {
            if (const std::shared_ptr<PageFeed> running = feed.lock())
                running->feedBus(engine.evaluator);
            return nullptr;
        }});
    });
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
    return isSet(given) ? given : parameter.defaultFor(stepInput(), options);
}

void Workbench::edit(const std::function<void(Recipe&)>& change) {
    const Recipe before = m_recipe;
    change(m_recipe);
    if (m_recipe == before)
        return;
    m_isCarriedOver = false;
    m_isEdited = m_isEdited || (!haveSameWork(m_recipe, before) && !m_document.source.capture);
    m_isBandOfTheFile = m_isBandOfTheFile && m_recipe.band == before.band;
    const auto wasSelected = m_selected;
    followChain(before);
    m_carryOver.followRange(m_recipe, before, m_document.source);
    if (m_recipe.reading() == before.reading())
        rerun();
    else if (m_loader.loading() || !m_document.empty())
        load(m_loader.loading().value_or(m_document));
    emit recipeChanged();
    if (m_selected != wasSelected)
        emit selectionChanged();
}

void Workbench::takeRecipe(Recipe stored) {
    stored.readInputs(openImage);
    if (m_document.source.capture)
        throw Error("a capture takes no recipe");
    if (!m_document.empty() && !offers(m_document.decoded.image.shape(), stored.channel))
        throw Error("the recipe is for the " + std::string(name(stored.channel)) + " channel, which this image lacks");
    edit([&](Recipe& recipe) {
        recipe.chain = stored.chain;
        recipe.idle = {};
        recipe.channel = stored.channel;
        recipe.noData = stored.noData;
        recipe.within = stored.within;
        recipe.pixelSize = stored.pixelSize;
        if (!stored.band.empty() && std::exchange(recipe.band, stored.band).empty() &&
            m_document.decoded.hasChannelPlanes)
            recipe.page = 1;
    });
}

void Workbench::revertTo(const Recipe& earlier, const Shape& setFor) {
    const Shape& open = m_document.shape();
    edit([&](Recipe& recipe) {
        const Values present = recipe.options();
        recipe.chain = earlier.chain;
        recipe.idle = earlier.idle;
        // A mask file suits only one size, where a drawn area suits any.
        if (earlier.within.file().empty() || (setFor.width == open.width && setFor.height == open.height))
            recipe.within = earlier.within;
        m_carryOver.translate(recipe, setFor, m_document.source.stepInput(), present);
    });
}

Recipe Workbench::chosenRecipe() const {
    Recipe chosen = m_recipe;
    chosen.page = 1;
    chosen.reference = {};
    if (m_isBandOfTheFile)
        chosen.band.clear();
    Values options = chosen.options();
    m_carryOver.dropPinned(options);
    chosen.setOptions(options);
    return chosen;
}

void Workbench::followChain(const Recipe& before) {
    const auto userKernelOf = [](const Chain& each) { return each.takesSource() ? each.focused().operation : nullptr; };
    if (userKernelOf(chain()) != nullptr && userKernelOf(chain()) != userKernelOf(before.chain))
        m_selected = placeIn(chain(), chain().entryOf(chain().focus()));
    else if (selected())
        m_selected = placeIn(chain(), *selected());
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
    request.mayBeBlank = m_document.decoded.hasMorePages();
    // The panel is to show thresh as an argument of one program, and the histogram has to reach the window anyway.
    request.choosesOnHost = true;
    if (shownAlone())
        request.shownStep = request.chain.placeOf(*shownAlone());
    return request;
}

void Workbench::setMeasuring(bool measures) {
    edit([&](Recipe& recipe) { recipe.setMeasuring(measures); });
}

std::optional<std::size_t> Workbench::selected() const {
    if (!m_selected)
        return std::nullopt;
    const auto [stage, index] = *m_selected;
    const std::size_t entry = chain().firstOf(stage) + index;
    return entry < chain().row.size() && chain().row[entry].operation->stage == stage ? entry
                                                                                      : chain().firstOf(Stage::Select);
}

void Workbench::select(std::optional<std::size_t> entry) {
    const std::optional<std::size_t> wasAlone = shownAlone();
    m_selected = entry ? std::optional(placeIn(chain(), *entry)) : std::nullopt;
    const std::size_t wasFocused = chain().focus();
    if (entry && chain().row[*entry].isOn && chain().row[*entry].operation->takesSource())
        m_recipe.chain.open(*entry);
    if (shownAlone() != wasAlone || chain().focus() != wasFocused)
        rerun();
    emit selectionChanged();
}

const StepReport* Workbench::reportOf(std::size_t entry) const {
    const std::optional<std::size_t> place = chain().placeOf(entry);
    const std::vector<StepReport>& ran = report().steps;
    return place && *place < ran.size() && ran[*place].step.operation == chain().row[entry].operation ? &ran[*place]
                                                                                                      : nullptr;
}

bool Workbench::canShowAlone() const {
    const std::optional<std::size_t> entry = selected();
    const auto makesPicture = [](const Step& step) { return step.isOn && step.operation->givesImage(); };
    return entry && makesPicture(chain().row[*entry]) &&
           std::ranges::any_of(std::span(chain().row).subspan(*entry + 1), makesPicture);
}

void Workbench::showAlone(bool isAlone) {
    const std::optional<std::size_t> wasAlone = shownAlone();
    m_showsAlone = isAlone;
    if (shownAlone() != wasAlone)
        rerun();
    emit selectionChanged();
}

/// A step that does not suit the new image is switched off, and a method gives way to the plain threshold.
bool Workbench::dropWhatFails(const Failure& failure) {
    if (!m_isCarriedOver || !failure.details.step || !failure.details.status.empty() || chain().takesSource())
        return false;
    const Recipe before = m_recipe;
    const std::size_t entry = chain().entryOf(*failure.details.step);
    const Operation& failed = *chain().row.at(entry).operation;
    edit([&](Recipe& recipe) {
        Values options = recipe.options();
        options.unset(failed.trigger);
        if (failed.isListed())
            recipe.chain.row[entry].isOn = false;
        else
            recipe.setOptions(options);
    });
    m_isCarriedOver = m_recipe != before;
    if (m_isCarriedOver)
        m_droppedNotices << sentence(failure.details.withoutAdvice.empty() ? failure.message
                                                                           : qs(failure.details.withoutAdvice)) +
                                ' ' + qs(failed.title) +
                                (failed.isListed() ? " is switched off." : " is no longer used.");
    return m_isCarriedOver;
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

void Workbench::setKernelValue(std::size_t step, const std::string& name, double value) {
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
    const auto pin = [this, step = report().steps[report().focus].step,
                      source = m_document.source.image](const Image& result) {
        // A copy, since the result is the engine's buffer.
        Image kept(result.shape());
        copyPixels(result, kept);
        if (source.isSame(m_document.source.image))
            edit([&](Recipe& recipe) { recipe.reference = {kept, Reference::From::Pinned, {}, step}; });
    };
    m_runs.fetch(request(), "Keeping the result", pin,
                 [this](const Failure& failure) { m_messages.refuse(failure.message); });
}

void Workbench::showBuffer(const BufferView& view) {
    Document document = m_document;
    document.showBuffer(view);
    adopt(document);
}

void Workbench::forgetChoicesOfTheFile() {
    // The first document keeps what the command line asked for.
    if (m_document.empty() && !m_loader.loading())
        return;
    m_recipe.page = 1;
    m_recipe.noData = {};
    m_recipe.pixelSize.reset();
    if (m_isBandOfTheFile)
        m_recipe.band.clear();
}

void Workbench::open(const Path& path, const QString& placeInFolder) {
    forgetChoicesOfTheFile();
    m_browsed = {lastingName(path), placeInFolder};
    // A camera can be opened only once.
    if (m_document.decoded.isLive && m_document.path == path)
        reload();
    else
        load({lastingName(path)});
}

void Workbench::openPasted(const QByteArray& encoded) {
    forgetChoicesOfTheFile();
    load({.file = std::make_shared<ImageSource>(openImage("the pasted image", encoded))});
}

void Workbench::reload() {
    if (m_document.decoded.isLive && !m_hasLostCamera)
        edit([](Recipe& recipe) { ++recipe.page; });
    else if (!m_document.path.empty())
        load({m_document.path});
}

void Workbench::load(const Document& start) {
    m_loader.load(start, m_recipe.reading());
    emit activityChanged();
}

QStringList Workbench::carryOverTo(const Document& document) {
    if (document.source.capture != m_document.source.capture) {
        // A capture is a chain of its own, and the images get theirs back afterwards. Its kernel takes over the editor.
        if (!m_document.source.capture)
            m_chainOfImages = withBuiltIn(m_recipe.chain);
        m_selected = {Stage::Select, 0};
        m_recipe.chain = document.source.capture ? Chain() : std::exchange(m_chainOfImages, {});
        m_recipe.idle = {};
    }
    QStringList said = m_carryOver.adapt(m_recipe, m_document, document);
    // A truth holds for every channel of its page.
    const bool isSamePage = document.file && document.file == m_document.file && document.page == m_document.page &&
                            (m_recipe.reference.truth || document.channelName() == m_document.channelName());
    if (!isSamePage && std::exchange(m_recipe.reference, {}))
        said << "The reference is dropped, since it belongs to other pixels.";
    return said;
}

void Workbench::adopt(const Document& document) {
    const QStringList said = m_document.empty() ? QStringList() : carryOverTo(document);
    const bool turnsPage = document.file == m_document.file && document.channelName() == m_document.channelName() &&
                           document.shape().depth == m_document.shape().depth;
    m_isCarriedOver = !m_document.empty() && (document.file != m_document.file || !m_droppedNotices.isEmpty());
    if (document.file != m_document.file)
        m_isBandOfTheFile = !document.band.empty() && (m_isBandOfTheFile || !document.substitutions.empty() ||
                                                       (m_recipe.band.empty() && m_recipe.channel == document.channel));
    if (document.isFile())
        m_folder = document.path.parent_path();
    m_document = document;
    if (!document.source.capture)
        m_carryOver.startWithinRobustRange(m_recipe, document.source);
    if (!turnsPage) {
        m_viewer.forgetContrast();
        m_zoom.forget();
    }
    m_hasLostCamera = false;
    m_recipe.page = document.page;
    m_recipe.band = document.band;
    m_recipe.within = document.within;
    m_zoom.setSource(document.source);
    if (document.source.capture && !m_recipe.options().has(key::entry))
        m_recipe.chain = selecting({{key::entry, ""}});
    m_recipe.channel = document.channel;
    m_readouts.setSource(document.source.image);
    m_objects.setPixelSize(document.metadata().pixelSize);
    m_viewer.setSource(document.source, turnsPage && !document.source.capture);
    rerun();
    emit documentChanged();
    emit recipeChanged();
    emit selectionChanged();
    emit activityChanged();
    if (!said.isEmpty())
        m_messages.confirm(said.join(' '));
}

void Workbench::startFeed(std::function<int(const Document&)> pageAfter) {
    m_loader.startFeed(m_document, m_recipe.reading().pagesBack, std::move(pageAfter));
}

void Workbench::turnTo(const Document& page) {
    if (page.decoded.image.shape() != m_document.decoded.image.shape() ||
        page.decoded.notices != m_document.decoded.notices) {
        adopt(page);
        return;
    }
    m_recipe.page = page.page;
    const Recipe before = m_recipe;
    const QStringList said = carryOverTo(page);
    m_document = page;
    m_zoom.setSource(page.source);
    m_readouts.setSource(page.source.image);
    m_viewer.setSource(page.source, true);
    rerun();
    emit pageTurned();
    if (m_recipe != before)
        emit recipeChanged();
    if (!said.isEmpty())
        m_messages.confirm(said.join(' '));
}

void Workbench::abandonLoad(const Failure& failure) {
    m_hasLostCamera = m_document.decoded.isLive && askedPath() == m_document.path;
    m_recipe.page = m_document.page;
    if (!m_document.empty()) {
        m_recipe.channel = m_document.channel;
        m_recipe.band = m_document.band;
        m_recipe.noData = m_document.noData;
        m_recipe.within = m_document.within;
    }
    emit recipeChanged();
    emit activityChanged();
    emit openFailed(failure);
}

} // namespace umatscope
