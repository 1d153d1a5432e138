#include "worker/protocol.hpp"

#include <cstring>

#include "npudiag/kit/json_parse.hpp"
#include "npudiag/say.hpp"
#include "system/wire.hpp"

namespace npudiag::host {
namespace {

template <std::size_t Type = 0>
Message read_message(WireReader& reader, std::uint64_t type) {
    if constexpr (Type == std::variant_size_v<Message>) {
        throw kit::DamagedInput(0, phrase("a message of unknown type"));
    } else {
        if (type != Type) return read_message<Type + 1>(reader, type);
        Message message(std::in_place_index<Type>);
        reader(std::get<Type>(message));
        return message;
    }
}

bool is_json_of(const std::string& text, Json::Type type) {
    if (text == (type == Json::Type::array ? "[]" : "{}")) return true;
    try {
        return kit::check_json(text) == type && text.find('\0') == std::string::npos;
    } catch (const kit::JsonError&) {
        return false;
    }
}

bool is_sound(const FindingMessage& finding) {
    return !severity_name(finding.severity).empty() && !role_name(finding.role).empty() && is_utf8(finding.rule) &&
           is_utf8(finding.message) && is_utf8(finding.advice) && is_utf8(finding.verdict) &&
           is_json_of(finding.evidence, Json::Type::array) && is_json_of(finding.stack, Json::Type::array) &&
           is_json_of(finding.details, Json::Type::array) && is_json_of(finding.facts, Json::Type::object) &&
           is_json_of(finding.visuals, Json::Type::array) &&
           (finding.event.empty() || is_json_of(finding.event, Json::Type::object));
}

}  // namespace

std::string to_frame(const Message& message) {
    WireWriter writer;
    std::uint32_t size = 0;
    writer.bytes().resize(sizeof size);
    std::visit([&](const auto& held) { writer(message.index(), held); }, message);
    size = static_cast<std::uint32_t>(std::min(writer.bytes().size() - sizeof size, most_frame_bytes + 1));
    std::memcpy(writer.bytes().data(), &size, sizeof size);
    return std::move(writer.bytes());
}

void FrameDecoder::feed(std::string_view bytes, const MessageHandler& on_message) {
    pending_.append(bytes);
    kit::Cursor cursor(pending_);
    while (cursor.remaining() >= sizeof(std::uint32_t)) {
        const auto size = cursor.at<std::uint32_t>(cursor.offset());
        if (size > most_frame_bytes) throw kit::DamagedInput(0, phrase("a message of more than 256 MiB"));
        if (cursor.remaining() - sizeof size < size) break;
        cursor.take(sizeof size);
        WireReader reader(cursor.take(size));
        std::uint64_t type = 0;
        reader(type);
        const Message message = read_message(reader, type);
        const auto* finding = std::get_if<FindingMessage>(&message);
        if (finding != nullptr && from_ == From::worker && !is_sound(*finding))
            throw kit::DamagedInput(0, phrase("a malformed finding"));
        on_message(message);
    }
    pending_.erase(0, cursor.offset());
}

}  // namespace npudiag::host
