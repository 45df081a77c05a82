def test_c_includes_and_linkage(check):
    check("""
        #- include/list.h
        #define {=LEN}LEN(l) ({>size}size(l))
        typedef struct {=tag}node {
            struct {>tag}node *{=next}next;
            int (*{=free}free)(void);
        } {=alias}node;
        typedef struct { node *{=head}head; } {=list}list;
        enum colour { {=RED}RED };
        int size(list *l);
        #- src/list.c
        #include "list.h"
        static int {=own}helper(void) { return {>RED}RED; }
        int {=size}size({>list}list *l) { return {>own}helper(); }
        #- src/main.c
        #include <stdio.h>
        #include <list.h>
        static int {=mine}helper(void) { return 0; }
        int main(void) {
            list all[2], one = { .{>head}head = 0 };
            {>alias}node *n = all[0].{>head}head->{>next}next;
            n->{>free}free();
            {>!}printf("", {>size}size(&one), {>mine}helper(), {>LEN}LEN(all));
        }
    """)


def test_cpp_namespaces_and_members(check):
    check("""
        #- cart.h
        namespace shop {
        struct Base { void {=touch}touch() {} };
        template <typename {=T}T> {>T}T {=pick}pick(T a) { return a; }
        class SHOP_EXPORT {=Cart}Cart : public Base {
         public:
          Cart(int size);
          void add(int a = 0);
          void add(int a, int b);
          static Cart* make();
         private:
          int {=size}size_ GUARDED_BY(mutex_);
        };
        namespace inner { void {=deep}deep() {} }
        }
        #- cart.cc
        #include "cart.h"
        namespace shop {
        Cart::{=ctor}Cart(int size) : size_(size) {}
        void {>Cart}Cart::{=one}add(int a) { {>size}size_++; {>touch}touch(); {>two}add(1, 2); }
        }
        void shop::Cart::{=two}add(int a, int b) { inner::{>deep}deep(); }
        shop::Cart* shop::Cart::{=make}make() { return new {>ctor}Cart(1); }
        #- ahead.h
        namespace shop { class Cart; void use({>Cart}Cart* cart); }
        #- main.cc
        #include "cart.h"
        using namespace shop;
        int main(std::unique_ptr<Cart> owned, int n) {
          Cart cart(n);
          cart.{>one}add();
          owned->{>touch}touch();
          auto* made = shop::Cart::{>make}make();
          made->{>two}add(1, 2);
          shop::inner::{>deep}deep();
          {>pick}pick<int>(1);
        }
    """)


def test_a_nested_class_that_is_defined_outside_has_its_own_members_and_bases(check):
    check("""
        #- block.cc
        struct Cursor { void {=inherited}reset() {} };
        class Block { class Iter; static int {=limit}limit; void next(); void reset(); };
        class Block::Iter : public Cursor {
          void {=next}next() {}
          void skip() { {>next}next(); this->{>next}next(); {>inherited}reset(); }
          int most() { return {>limit}limit; }
        };
    """)


def test_nested_namespaces_aliases_and_smart_pointers(check):
    check("""
        #- pen.h
        namespace a::b::c { void {=help}help() {} }
        struct Pen { void {=reset}reset() {} };
        template <class T> struct Box { void {=open}open() {} T* operator->(); };
        #- use.cc
        #include "pen.h"
        namespace fs = std::filesystem;
        namespace abc = a::b::c;
        using namespace std;
        using namespace a::b;
        void use(std::unique_ptr<Pen> pen, Box<Pen> box) {
          abc::{>help}help(); c::{>help}help(); a::b::c::{>help}help();
          pen->{>reset}reset(); pen.{>!}reset(); box.{>open}open(); box->{>reset}reset();
        }
    """)


def test_templates_overloads_and_construction(check):
    check("""
        #- a.cc
        struct Pen { void {=draw}draw() {} };
        struct Ink { {=ink}Ink(Pen pen) {} void {=fill}draw() {} };
        template <class T> struct Box { T& get(); int {=primary}size; };
        template <> struct Box<int> { int {=special}size; int twice() { return {>special}size; } };
        void {=text}put(const char* text) {}
        void {=number}put(long number) {}
        void run(Box<Pen> box, std::map<int, Ink> inks, std::vector<Pen*> pens, Pen pen) {
          box.get().{>draw}draw(); box.{>primary}size;
          for (auto& entry : inks) entry.second.{>fill}draw();
          pens.front()->{>draw}draw();
          std::make_unique<Pen>()->{>draw}draw();
          {>text}put("a"); {>number}put(1);
          {>ink}Ink made(pen); {>ink}Ink braced{pen};
        }
    """)


def test_a_system_header_is_not_a_copy_of_ours_and_uneven_arms_hide_nothing(check):
    check("""
        #- compat/win/string.h
        static int {=own}strnlen(void) { return 0; }
        #- a.c
        #include <string.h>
        int prime(int n) {
        #ifdef FAST
          if (n > 1) {
        #else
          if (n > 9) {
        #endif
            n--;
          }
          return n;
        }
        int {=flush}flush(void) { return {?own}strnlen(); }
        #- b.c
        int flush(void);
        int main(void) { return {>flush}flush(); }
    """)


def test_macros_that_stand_for_attributes(check):
    check("""
        #- a.cpp
        #define LIB_API
        struct Other { void flush(); };
        class CAPABILITY("log") Sink {
          LIB_DEPRECATED("Use flush().")
          void sync() const LIB_NOEXCEPT override;
          inline LIB_ALWAYS_INLINE void {=flush}flush(const Other &other = {}) {}
        };
        struct SinkTest { Sink sink; };
        LIB_TEST_FIXTURE(SinkTest, flushes) {
          LIB_TRY { sink.{>flush}flush(); }
          LIB_CATCH_STD
        }
    """)


def test_the_iterator_of_a_container_is_written_out(check):
    check("""
        #- a.cc
        struct Pen { void {=draw}draw() {} };
        struct Ink { void draw() {} };
        void run(std::vector<Pen*> pens, std::map<int, Pen> by_size) {
          for (std::vector<Pen*>::iterator at = pens.begin();;) (*at)->{>draw}draw();
          std::map<int, Pen>::const_iterator found = by_size.find(1);
          found->second.{>draw}draw();
        }
    """)
