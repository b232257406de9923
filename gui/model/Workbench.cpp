#include "gui/model/Workbench.h"

#include "gui/model/Files.h"

namespace umatscope {

Workbench::Workbench(Recipe recipe, const Storage& storage) : m_recipe(std::move(recipe)), m_worker(storage) {
    connect(&m_worker, &EngineWorker::activityChanged, this, &Workbench::activityChanged);
    connect(&m_worker, &EngineWorker::noticed, &m_messages, &Messages::notify);
    connect(&m_loader, &DocumentLoader::loaded, this, &Workbench::adopt);
    connect(&m_loader, &DocumentLoader::failed, this, &Workbench::abandonLoad);
}

QString Workbench::activity() const {
    return m_loader.loading() ? "Opening " + m_loader.loading()->title() : m_worker.activity();
}

Value Workbench::shownValue(const Parameter& parameter) const {
    const Operation* chooser = chain().chooser();
    const Value& given = chain().selection[parameter.name];
    const bool followsRun =
        (chooser != nullptr && chooser->chooses == parameter.name) || (parameter.isTunable && !isSet(given));
    if (followsRun && !report().steps.empty() && report().steps.back().step.values.has(parameter.name))
        return report().steps.back().step.values[parameter.name];
    return isSet(given) ? given : parameter.defaultFor(subject());
}

void Workbench::edit(const std::function<void(Recipe&)>& change) {
    const Recipe before = m_recipe;
    change(m_recipe);
    if (m_recipe == before)
        return;
    if (m_recipe.page == before.page && m_recipe.channel == before.channel)
        rerun();
    else if (m_loader.loading() || !m_document.empty())
        load(m_loader.loading().value_or(m_document));
    emit recipeChanged();
}

void Workbench::set(std::string_view name, const Value& value) {
    edit([&](Recipe& recipe) {
        if (const Operation* chooser = recipe.chain.chooser(); chooser != nullptr && chooser->chooses == name)
            recipe.chain.selection.unset(chooser->trigger);
        recipe.chain.selection.set(name, value);
    });
}

void Workbench::rerun() {
    if (!m_document.empty())
        m_runs.start(request(), m_viewer.wanted());
}

void Workbench::open(const Path& path) {
    // The first document keeps the page that the command line asked for.
    if (!m_document.empty() || m_loader.loading())
        m_recipe.page = 1;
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
    m_loader.load(start, m_recipe.page, m_recipe.channel);
    emit activityChanged();
}

void Workbench::adopt(const Document& document) {
    const QStringList said =
        m_document.empty() ? QStringList() : m_carryOver.adapt(m_recipe.chain, m_document, document);
    m_document = document;
    m_recipe.channel = document.channel;
    m_readouts.setSource(document.source.image);
    m_viewer.setSource(document.source);
    rerun();
    emit documentChanged();
    emit recipeChanged();
    emit activityChanged();
    if (!said.isEmpty())
        m_messages.confirm(said.join(' '));
}

void Workbench::abandonLoad(const Failure& failure) {
    m_recipe.page = m_document.page;
    if (!m_document.empty())
        m_recipe.channel = m_document.channel;
    emit recipeChanged();
    emit activityChanged();
    emit openFailed(failure);
}

} // namespace umatscope
