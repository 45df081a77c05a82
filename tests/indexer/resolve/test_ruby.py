def test_constants_are_sought_lexically_then_in_ancestors_then_at_the_top(check):
    check("""
        #- lib/shop.rb
        {=top}LIMIT = 1
        class {=TopCart}Cart; end
        module {=Shop}Shop
          {=inner}LIMIT = 2
          class Base
            LIMIT = 3
            {=rate}RATE = 4
          end
          class {=Cart}Cart < Base
            def sizes = [{>inner}LIMIT, ::{>top}LIMIT, {>rate}RATE, {>!}JSON]
          end
        end
        #- lib/other.rb
        class Shop::Till
          def sizes = [{>top}LIMIT, {>TopCart}Cart, {>Shop}Shop::{>Cart}Cart::{>rate}RATE]
        end
        class Admin::{=Panel}Panel; end
        Admin::{>Panel}Panel
        configure { class {=Late}Late; end }
        #- lib/last.rb
        {>Late}Late
    """)


def test_reopened_classes_and_mixins(check):
    check("""
        #- story.rb
        module Loud; def {=loud}title = 1; def {=shout}shout = {?own}words; end
        module Quiet; def {=quiet}hush = 1; end
        module Early; def hush = 1; end
        module Finder; def {=finder}lookup = 1; end
        class Story
          include Early
          include Quiet
          prepend Loud
          extend Finder
          def title = 1
          def {=own}words = {>more}more
        end
        #- more.rb
        class Story
          def {=more}more = [{>loud}title, self.{>quiet}hush, {>shout}shout, Story.{>finder}lookup]
        end
    """)


def test_a_class_and_its_instances_have_methods_apart(check):
    check("""
        #- job.rb
        class Job
          def {=init}initialize(size) = @size = size
          def self.{=static}call = {>init}new(1).{>call}call
          def {=call}call = self.class.{>static}call
          class << self
            def {=build}build = {>static}call
          end
        end
        class Rush < Job
          def call = {>call}super
        end
        class JobsController
          def new = 1
        end
        class Plain; def {=go}go = 1; end
        module Tools
          module_function
          def {=tool}tool = 1
        end
        #- run.rb
        job = Job.{>init}new(1)
        job.{>call}call
        Rush.{>build}build
        Plain.{>!}new.{>go}go
        Tools.{>tool}tool
    """)


def test_setters_attributes_and_fields(check):
    check("""
        #- user.rb
        class Mailer; def {=send}deliver = 1; end
        class User
          attr_accessor :{=age}age
          attr_reader :{=mailer}mailer
          def initialize = {=field}@mailer = Mailer.new
          def {=get}name = 1
          def {=set}name=(value); end
          def run
            self.{>set}name = self.{>get}name
            self.{+set}name ||= 1
            self.{>age}age = {>age}age
            {>field}@mailer.{>send}deliver
            {>mailer}mailer.{>send}deliver
            User.new({?set}name: 1)
            name = 2
          end
        end
    """)


def test_variables_follow_assignments_into_blocks(check):
    check("""
        #- a.rb
        class A; def {=a}run = 1; def {=x}x = 1; end
        class B; def {=b}run = 1; end
        class A
          def go(items)
            {>x}x
            x = A.new
            items.each { x.{>a}run }
            items.each { |x| x.{?a}run }
            x = B.new
            x.{>b}run
            items.each { x = A.new }
            x.{+a}run
          end
        end
    """)


def test_models_and_what_their_queries_give(check):
    check("""
        #- story.rb
        class ApplicationRecord < ActiveRecord::Base; end
        class Story < ApplicationRecord
          before_save :{>tidy}tidy
          after_save :other, if: :{?tidy}tidy
          validates :title, if: -> { {?tidy}tidy }
          def self.{=hot}hot = where(hot: true)
          def {=tidy}tidy = {>!}save
          private :{>tidy}tidy
        end
        #- use.rb
        Story.find(1).{>tidy}tidy
        Story.where(a: 1).{>hot}hot.each { |story| story.send(:{>tidy}tidy) }
        Rails.cache.fetch(1).{?tidy}tidy
    """)


def test_what_may_be_mixed_in_later_is_a_guess_and_never_external(check):
    check("""
        #- a.rb
        module Extras; def {=extra}extra = 1; end
        class Plain; def {=other}other = 1; end
        class String; def {=shout}shout = 1; end
        class Model < Library::Base
          def run = [{?extra}extra, {>!}other, "a".{?shout}shout]
        end
        Point = Struct.new(:x) { def {=norm}norm = 1 }
        #- b.rb
        Point.new(1).{?norm}norm
    """)


def test_associations_and_scopes_are_definitions_with_types(check):
    check("""
        #- models.rb
        class User < ActiveRecord::Base
          has_many :{=stories}stories, dependent: :destroy
          def {=ban}ban = 1
        end
        class Story < ActiveRecord::Base
          belongs_to :{=author}author, class_name: "User"
          scope :{=hot}hot, -> { where(hot: true) }
        end
        #- use.rb
        Story.{>hot}hot.first.{>author}author.{>ban}ban
        User.find(1).{>stories}stories.{>hot}hot
    """)
