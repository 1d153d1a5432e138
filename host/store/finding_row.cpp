#include "store/finding_row.hpp"

#include "npudiag/json.hpp"

namespace npudiag::host {

FindingRow::FindingRow(const Statement& row)
    : analyzer(row.text(0)),
      rule(row.text(1)),
      severity(row.text(2)),
      role(row.text(3)),
      message(row.text(4)),
      advice(row.text(5)),
      count(row.count(6)),
      evidence(row.text(7)),
      stack(row.text(8)),
      details(row.text(9)),
      facts(row.text(10)),
      visuals(row.text(11)) {}

std::string FindingRow::json_members() const {
    std::string json = Json::object({{"analyzer", analyzer},
                                     {"rule", rule},
                                     {"severity", severity},
                                     {"role", role},
                                     {"message", message},
                                     {"advice", advice},
                                     {"count", count}})
                           .dump();
    json = json.substr(1, json.size() - 2);
    json.append(",\"evidence\":").append(evidence).append(",\"stack\":").append(stack);
    json.append(",\"facts\":").append(facts).append(",\"details\":").append(details);
    return json.append(",\"visuals\":").append(visuals);
}

}  // namespace npudiag::host
