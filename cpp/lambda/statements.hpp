// Writes a routine as statements of CUDA C++ and OpenCL C alike. Loops stay labels and jumps, which serves any control
// flow.
#pragma once

#include <set>

#include "lambda/proofs.hpp"

namespace culvert::lambda {

/// The prelude's name for a type.
const char* spelling(Type type);

/// The name of a kernel's parameter.
std::string name_of(const Slot& slot);

/// Users' text, with nothing in it that could end a comment.
std::string harmless(std::string_view content);

class Statements {
public:
    /// A routine with results sets *r0, *r1 and so on. If it fails, it leaves them.
    Statements(const Program& program, const Signature& signature, const Assumptions& assumptions,
               const Routine& routine);

    std::string code;
    bool can_fail = false;
    bool uses_views = false;
    std::set<Id> captures;

private:
    void count_uses(const Routine& routine);
    void line(const std::string& content);
    void write_entrance(int first);
    void write_tree(int block, int next);
    void write_jump(const BasicBlock& block, int next);
    void write_step(Id id);
    void write_check(const Step& step);
    void write_access(Id id);
    void write_clear(int storage);
    void end_phase(const Step& step);
    void barrier();
    void define(Id id, const std::string& value);
    std::string term(Id id);
    std::string expression(Id id);
    std::string computation(Id id);
    std::string conversion(const Step& step);
    std::string element(const Step& step);
    std::string element_of(int storage, const Step& step);
    std::string atomic(const Step& step);
    [[nodiscard]] std::string declarations() const;
    [[nodiscard]] std::string failure(bool has_item) const;

    const Program& program_;
    const Signature& signature_;
    const Assumptions& assumptions_;
    std::vector<int> uses_;
    std::vector<int> user_blocks_;
    std::vector<int> entries_;  // The number of jumps to each block.
    std::vector<int> sizes_;    // Of each block, with those that only it leads to.
    std::vector<int> shared_entries_;
    std::set<int> entrances_;
    std::map<Id, std::string> inlined_;
    std::set<Id> variables_;
    std::set<int> arrays_;
    bool group_reads_ = false;
    bool needs_room_ = false;
    bool is_synchronised_ = false;
    int indent_ = 1;
    int where_ = -1;
};

}  // namespace culvert::lambda
